//! Where the launcher sits.

const FAR: i32 = 1000;

/// A point on an edge of the viewport, in thousandths, so that it suits a window of any size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub x: i32,
    pub y: i32,
}

impl Default for Place {
    /// Clear of the corners, where sites keep buttons of their own.
    fn default() -> Self {
        Self { x: FAR, y: 700 }
    }
}

impl Place {
    /// The nearest point of an edge. A drag can end outside the window.
    pub fn dropped_at(x: f64, y: f64, width: f64, height: f64) -> Self {
        let along = |at: f64, length: f64| ((at / length * f64::from(FAR)) as i32).clamp(0, FAR);
        let edge = |at: f64, length: f64| if at < length / 2.0 { 0 } else { FAR };
        if x.min(width - x) <= y.min(height - y) {
            Self { x: edge(x, width), y: along(y, height) }
        } else {
            Self { x: along(x, width), y: edge(y, height) }
        }
    }

    /// Where the overlay opens.
    pub fn side(self) -> &'static str {
        if self.x < FAR / 2 { "left" } else { "right" }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_drop_goes_to_the_nearest_edge() {
        let dropped = |x, y| Place::dropped_at(x, y, 2000.0, 800.0);
        assert_eq!(dropped(100.0, 400.0), Place { x: 0, y: 500 });
        assert_eq!(dropped(500.0, 700.0), Place { x: 250, y: FAR });
        assert_eq!(dropped(2300.0, -20.0), Place { x: FAR, y: 0 });
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn any_numbers_give_a_place_on_an_edge([x, y, width, height] in [prop::num::f64::ANY; 4]) {
            let Place { x, y } = Place::dropped_at(x, y, width, height);
            prop_assert!((0..=FAR).contains(&x) && (0..=FAR).contains(&y) && (x % FAR == 0 || y % FAR == 0));
        }
    }
}
