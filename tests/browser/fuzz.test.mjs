// A short run of the fuzzer. The soak has a longer one.
import { fuzzPorts } from '../support/fuzz.mjs';
import { scenario } from '../support/index.mjs';

scenario('mangled messages are answered on every port, and cause no fault', async (stage) => {
  await stage.start();
  await fuzzPorts(stage, 1, 60);
});
