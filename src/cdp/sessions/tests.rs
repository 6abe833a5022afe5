use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;

use super::*;
use crate::testing::seeded;

/// A driver and a Chrome, in which the test chooses what happens next. Requests are numbered.
#[derive(Default)]
struct World {
    table: Sessions<u32, u32>,
    now: f64,
    requests: u32,
    attaching: Vec<(TabId, Ticket)>,
    attached: BTreeSet<TabId>,
    roused: BTreeSet<TabId>,
    dismissed: Vec<TabId>,
    running: Vec<(Ticket, u32)>,
    acted: BTreeSet<u32>,
    answers: BTreeMap<u32, Result<(), Cause>>,
}

#[derive(Clone, Debug)]
enum Step {
    Open(TabId),
    Close(TabId),
    Request(TabId, Kind),
    Attached(usize, bool),
    Finish(usize),
    Bounce(usize),
    Lose(TabId),
    CloseTab(TabId),
    Dialog(TabId, bool),
    CloseDialog(TabId),
    Record(TabId),
    Navigating(TabId, bool),
    Pause,
    Redial,
    Restart,
    Wait(u32),
}

impl World {
    fn after(steps: &[Step]) -> Self {
        let mut world = Self { now: 1e12, ..Self::default() };
        steps.iter().for_each(|step| world.apply(step));
        world
    }

    fn apply(&mut self, step: &Step) {
        let (table, now) = (&mut self.table, self.now);
        match *step {
            Step::Open(tab) => table.open(tab),
            Step::Close(tab) => table.close(tab),
            Step::Request(tab, kind) => {
                self.requests += 1;
                table.submit(tab, kind, self.requests, self.requests, now);
            }
            Step::Attached(choice, works) => {
                if let Some((tab, attempt)) = pick(&mut self.attaching, choice) {
                    if works && table.is_attaching(tab, attempt) {
                        self.attached.insert(tab);
                    }
                    table.attached(tab, attempt, if works { Ok(()) } else { Err(Cause::ForeignFrame) }, now);
                }
            }
            Step::Finish(choice) => {
                if let Some(request) = pick(&mut self.running, choice).and_then(|(ticket, _)| table.finish(ticket, now))
                {
                    self.answer(request, Ok(()));
                }
            }
            Step::Bounce(choice) => {
                if let Some((ticket, request)) = pick(&mut self.running, choice) {
                    self.acted.remove(&request);
                    table.bounced(ticket, request, now);
                }
            }
            Step::Lose(tab) => table.lost(tab, &Cause::Interrupted, now),
            Step::CloseTab(tab) => table.end(tab, &Cause::TabClosed),
            Step::Dialog(tab, is_agents) => table.dialog_opened(tab, dialog(is_agents)),
            Step::CloseDialog(tab) => table.dialog_closed(tab, now),
            Step::Record(tab) => drop(table.tab(tab).map(|tab| tab.setup.note("Network.enable", "", String::new))),
            Step::Navigating(tab, has_begun) => table.navigating(tab, has_begun, now),
            Step::Pause => table.let_go_of_all(&Cause::Paused, now),
            Step::Redial => {
                table.port_lost(now);
                table.resume_recording(now);
            }
            Step::Restart => self.restart(),
            Step::Wait(seconds) => {
                self.now += f64::from(seconds) * 1000.0;
                table.tick(self.now);
            }
        }
        self.carry_out_effects();
    }

    /// The port closes with the worker, which is how the app learns of its open requests.
    fn restart(&mut self) {
        let stored = serde_json::to_string(self.table.tabs()).unwrap();
        let old =
            std::mem::replace(&mut self.table, Sessions::restore(serde_json::from_str(&stored).unwrap(), self.now));
        old.jobs.into_iter().for_each(|job| self.answer(job.reply, Err(Cause::Interrupted)));
        self.attaching.clear();
        self.running.clear();
    }

    fn carry_out_effects(&mut self) {
        for effect in self.table.take_effects() {
            match effect {
                Effect::Attach(tab, attempt) => self.attaching.push((tab, attempt)),
                Effect::Detach(tab) => drop((self.attached.remove(&tab), self.roused.remove(&tab))),
                Effect::Run(tab, ticket, request) => {
                    assert!(self.table.tab(tab).unwrap().is_attached(), "request {request} ran without an attachment");
                    assert!(!self.answers.contains_key(&request), "request {request} ran after its answer");
                    assert!(self.acted.insert(request), "request {request} acted twice");
                    self.running.push((ticket, request));
                }
                Effect::Answer(request, outcome) => self.answer(request, outcome),
                Effect::Rouse(tab, true) => drop(self.roused.insert(tab)),
                Effect::Rouse(tab, false) => drop(self.roused.remove(&tab)),
                Effect::Dismiss(tab) => self.dismissed.push(tab),
                Effect::Probe(_) => {}
            }
        }
    }

    fn answer(&mut self, request: u32, outcome: Result<(), Cause>) {
        assert!(self.answers.insert(request, outcome).is_none(), "request {request} was answered twice");
    }

    fn outcomes(&self) -> Vec<Result<(), Cause>> {
        self.answers.values().cloned().collect()
    }
}

fn pick<T>(items: &mut Vec<T>, choice: usize) -> Option<T> {
    (!items.is_empty()).then(|| items.remove(choice % items.len()))
}

fn dialog(is_agents: bool) -> Dialog {
    Dialog { kind: "confirm".into(), message: "Sure?".into(), is_agents }
}

fn any_step() -> impl Strategy<Value = Step> {
    use Kind::*;
    let kind = proptest::sample::select(&[Plain, Input, Script, Navigation, Greeting, DialogAnswer, Routing]);
    (0..25, 0..3, kind, 0..8usize, any::<bool>()).prop_map(|(which, tab, kind, choice, flag)| match which {
        0 | 1 => Step::Open(tab),
        2 => Step::Close(tab),
        3..=8 => Step::Request(tab, kind),
        9..=11 => Step::Attached(choice, choice > 0),
        12 | 13 => Step::Finish(choice),
        14 => Step::Bounce(choice),
        15 => Step::Lose(tab),
        16 => Step::CloseTab(tab),
        17 => Step::Dialog(tab, flag),
        18 => Step::CloseDialog(tab),
        19 => Step::Record(tab),
        20 => {
            if flag {
                Step::Pause
            } else {
                Step::Redial
            }
        }
        21 => Step::Restart,
        22 => Step::Navigating(tab, flag),
        _ => Step::Wait(3u32.pow(choice as u32 % 5)),
    })
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn every_request_is_answered_exactly_once(steps in proptest::collection::vec(any_step(), 0..80)) {
        let mut world = World::after(&steps);
        world.apply(&Step::Wait(300));
        prop_assert_eq!(world.answers.len(), world.requests as usize);
        prop_assert!(world.roused.iter().all(|&tab| world.table.tab(tab).unwrap().link == Link::Inherited));
        world.table.end_all();
        world.carry_out_effects();
        prop_assert!(world.attached.is_empty() && !world.table.needs_ticks());
    }
}

const UP: [Step; 4] = [Step::Open(1), Step::Request(1, Kind::Plain), Step::Attached(0, true), Step::Finish(0)];

fn up_then(steps: &[Step]) -> World {
    World::after(&[&UP, steps].concat())
}

#[test]
fn an_idle_tab_is_let_go_and_its_session_revives() {
    assert!(up_then(&[Step::Wait(59)]).roused.contains(&1));
    assert!(up_then(&[Step::Wait(60)]).attached.is_empty());
    let revived = up_then(&[Step::Wait(60), UP[1].clone(), UP[2].clone(), UP[3].clone()]);
    assert_eq!(revived.outcomes(), [Ok(()), Ok(())]);
}

#[test]
fn a_recording_tab_stays_attached_but_behaves_as_hidden() {
    let world = up_then(&[Step::Record(1), Step::Wait(60)]);
    assert_eq!((world.attached.len(), world.roused.len()), (1, 0));
    assert_eq!(up_then(&[Step::Record(1), Step::Restart, Step::Redial]).attaching.len(), 1);
}

#[test]
fn a_script_may_wait_only_on_a_page_that_is_alive() {
    let mut world = up_then(&[Step::Request(1, Kind::Script), Step::Request(1, Kind::Plain), Step::Wait(15)]);
    world.table.heard(1, world.now);
    world.apply(&Step::Wait(10));
    assert_eq!((world.answers.get(&2), world.answers.get(&3)), (None, Some(&Err(Cause::Unresponsive))));
    world.apply(&Step::Wait(10));
    assert_eq!(world.answers.get(&2), Some(&Err(Cause::Unresponsive)));
}

#[test]
fn a_dialog_answers_the_click_and_holds_back_all_but_its_own_answer() {
    let [click, greet, read, answer] =
        [Kind::Input, Kind::Greeting, Kind::Script, Kind::DialogAnswer].map(|kind| Step::Request(1, kind));
    let world = up_then(&[click, Step::Dialog(1, true), Step::Restart, greet, read, answer.clone(), Step::Finish(0)]);
    assert_eq!(world.outcomes()[1..], [Ok(()), Ok(()), Err(Cause::Dialog(dialog(true).into())), Ok(())]);
    assert_eq!(up_then(&[Step::Dialog(1, false), answer]).outcomes()[1], Err(Cause::Dialog(dialog(false).into())));
}

#[test]
fn only_the_agents_dialog_is_dismissed_when_its_tab_is_let_go() {
    assert_eq!(up_then(&[Step::Dialog(1, true), Step::Pause]).dismissed, [1]);
    assert!(up_then(&[Step::Dialog(1, false), Step::Pause]).dismissed.is_empty());
    assert!(up_then(&[Step::Dialog(1, true), Step::Redial, Step::Restart]).dismissed.is_empty());
}

#[test]
fn a_slow_navigation_belongs_to_whoever_began_it() {
    for (pause, is_agents) in [(0, true), (1, false)] {
        let mut world = up_then(&[Step::Request(1, Kind::Input), Step::Finish(0), Step::Wait(pause)]);
        world.table.navigating(1, true, world.now);
        world.apply(&Step::Wait(10));
        assert_eq!(world.table.is_left_alone(1, world.now), !is_agents);
        world.table.navigating(1, false, world.now);
        assert_eq!(world.table.is_agent_acting(1, world.now), is_agents);
        assert!(world.table.is_left_alone(1, world.now + 1000.0));
    }
}

#[test]
fn a_dialog_that_opens_as_the_port_drops_can_be_answered() {
    let mut world = up_then(&[Step::Request(1, Kind::Script), Step::Redial]);
    assert!(world.attached.contains(&1) && world.table.is_agent_acting(1, world.now));
    world.apply(&Step::Wait(60));
    assert!(world.attached.is_empty());
    assert!(up_then(&[Step::Redial]).attached.is_empty());
}
