// What launcher.js and overlay.js share. The messages are defined in src/worker/ui/launcher.rs.

interface LauncherState {
  css: string;
  token?: string;
  shown: boolean;
  status: string;
  words: string;
  cover?: 'input' | 'capture';
  side: 'left' | 'right';
  /** Thousandths of the viewport. */
  x: number;
  y: number;
}

interface Launcher {
  host: HTMLElement;
  layer: HTMLElement;
  button: HTMLButtonElement;
  ask(want: 'state' | 'drop' | 'overlay' | 'panel', fields?: object): Promise<any>;
  /** False if the chat cannot open over this page. */
  toggle(): Promise<boolean>;
  overlay?: {
    open(token: string): void;
    toggle(): boolean;
    discard(): void;
    giveFocusBack(): void;
    painted(): Promise<unknown>;
  };
}

/** The build puts the file's text into worker.js. */
declare module '*.css' {
  const text: string;
  export default text;
}

interface Window {
  sliccLauncher?: Launcher;
}
