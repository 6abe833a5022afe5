use proptest::prelude::*;

use super::*;
use crate::testing::seeded;

/// Tab `n` shows `HOSTS[n]`. The agent has attached the first three.
const HOSTS: [&str; 4] = ["shop.test", "pay.shop.test", "news.test", "mail.test"];
const USERS_TAB: TabId = 3;
const NEW_TAB: TabId = 4;

#[derive(Clone, Copy, PartialEq)]
enum Load {
    TopPage,
    Resource,
}

#[derive(Clone, Debug)]
enum Step {
    Command { tab: TabId, clicks: bool },
    Review { in_front: TabId, is_left_alone: bool, after_ms: u32 },
}

#[derive(Default)]
struct World {
    fence: Fence,
    now: f64,
}

fn attached() -> Vec<Attached> {
    (0..USERS_TAB).map(|id| Attached { id, hosts: vec![HOSTS[id as usize].into()] }).collect()
}

fn known() -> Vec<TabId> {
    (0..NEW_TAB).collect()
}

impl World {
    /// Gives whether the driver would send Chrome the rules again.
    fn apply(&mut self, step: &Step) -> bool {
        match *step {
            Step::Command { tab, clicks } => {
                if clicks {
                    self.fence.expect_popup(known(), self.now);
                }
                self.fence.close_around(&attached()[tab as usize]) || clicks
            }
            Step::Review { in_front: id, is_left_alone, after_ms } => {
                self.now += f64::from(after_ms);
                let host = HOSTS.get(id as usize).copied().unwrap_or_default().into();
                let in_front = InFront { id, host, is_loading: false, is_left_alone: is_left_alone && id < USERS_TAB };
                self.fence.review(&attached(), Some(&in_front), self.now)
            }
        }
    }

    /// Matches a request to a blocked site as `declarativeNetRequest` does.
    fn stops(&self, tab: TabId, initiator: &str, load: Load) -> bool {
        self.fence.rules(&attached(), &["bank.test".into()]).iter().any(|rule| {
            admits(&rule.tabs, |&id| id == tab)
                && admits(&rule.initiators, |site| is_within(initiator, site))
                && rule.is_for_pages == (load == Load::TopPage)
        })
    }

    fn verdicts(&self) -> Vec<bool> {
        let requests = (NO_TAB..=NEW_TAB).flat_map(|tab| HOSTS.map(|host| (tab, host)));
        requests
            .flat_map(|(tab, host)| [Load::TopPage, Load::Resource].map(|load| self.stops(tab, host, load)))
            .collect()
    }
}

fn admits<T>(choice: &Choice<T>, fits: impl Fn(&T) -> bool) -> bool {
    match choice {
        Choice::Only(items) => {
            assert!(!items.is_empty(), "Chrome refuses a rule with an empty list");
            items.iter().any(fits)
        }
        Choice::AllBut(items) => !items.iter().any(fits),
    }
}

fn any_step() -> impl Strategy<Value = Step> {
    prop_oneof![
        (0..USERS_TAB, any::<bool>()).prop_map(|(tab, clicks)| Step::Command { tab, clicks }),
        (0..=USERS_TAB, any::<bool>(), 0..4000u32).prop_map(|(in_front, is_left_alone, after_ms)| Step::Review {
            in_front,
            is_left_alone,
            after_ms
        }),
    ]
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_agents_requests_are_stopped_and_the_users_go_through(steps in prop::collection::vec(any_step(), 0..20)) {
        let mut world = World::default();
        for step in &steps {
            let before = world.verdicts();
            prop_assert!(world.apply(step) || world.verdicts() == before, "Chrome would keep stale rules");
            prop_assert!(!world.stops(USERS_TAB, "mail.test", Load::TopPage));
            prop_assert!(!world.stops(NEW_TAB, "mail.test", Load::TopPage));
            match *step {
                Step::Command { tab, clicks } => {
                    let host = HOSTS[tab as usize];
                    prop_assert!(world.stops(tab, host, Load::TopPage) && world.stops(tab, host, Load::Resource));
                    prop_assert!(world.stops(NO_TAB, host, Load::Resource), "relayed by a service worker");
                    prop_assert!(!clicks || world.stops(NEW_TAB, host, Load::TopPage) && world.fence.claims_popup_of(tab));
                }
                Step::Review { in_front, is_left_alone, .. } => {
                    for tab in 0..USERS_TAB {
                        let is_users = tab == in_front && is_left_alone;
                        prop_assert_eq!(world.stops(tab, HOSTS[tab as usize], Load::TopPage), !is_users);
                    }
                }
            }
        }
    }
}

#[test]
fn a_created_tab_is_fenced_from_before_its_id_until_it_is_seen_or_old() {
    let review = |in_front, after_ms| Step::Review { in_front, is_left_alone: false, after_ms };
    for (step, stays) in [(review(0, 59_999), true), (review(0, 60_000), false), (review(NEW_TAB, 1), false)] {
        let mut world = World::default();
        world.fence.expect_creation(Some(known()));
        assert!(world.stops(NEW_TAB, "", Load::TopPage) && !world.stops(USERS_TAB, "", Load::TopPage));
        world.fence.expect_creation(None);
        world.fence.note_opened(NEW_TAB, 0.0);
        assert_eq!(world.apply(&step), !stays);
        assert_eq!(world.stops(NEW_TAB, "", Load::TopPage), stays);
    }
}
