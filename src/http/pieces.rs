//! Cuts a large body into pieces that can be unmasked one by one, as wasm memory never shrinks.

use std::iter;
use std::ops::Range;

/// Covers `0..size` with pieces of `step` bytes. A piece goes on for another step while its end might cut a mask:
/// `holds_mask` is asked about the `longest_mask` bytes on either side.
pub fn uncut(
    size: u32,
    step: u32,
    longest_mask: u32,
    holds_mask: impl Fn(Range<u32>) -> bool,
) -> impl Iterator<Item = Range<u32>> {
    let mut start = 0;
    iter::from_fn(move || {
        let mut end = start + step;
        while end < size && holds_mask(end.saturating_sub(longest_mask)..size.min(end + longest_mask)) {
            end += step;
        }
        let piece = start..end.min(size);
        start = piece.end;
        (!piece.is_empty()).then_some(piece)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::address::Address;
    use crate::secrets::testing::{keyring, mask_of, secret};
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn unmasking_the_pieces_is_unmasking_the_whole(
            parts in prop::collection::vec((0..2usize, 0..200usize, "[ a]{0,150}"), 0..8),
            step in 1..120u32,
        ) {
            // The long mask repeats itself, so its occurrences can overlap.
            let keyring = keyring([secret("A", "fake-value-é", "*"), secret("B", &"fake".repeat(32), "*")]);
            let masks = [mask_of(&keyring, "A"), mask_of(&keyring, "B")];
            let body: Vec<u8> =
                parts.iter().flat_map(|(pick, length, gap)| masks[*pick].bytes().take(*length).chain(gap.bytes())).collect();
            let to = Address::parse("https://a.test").unwrap();
            let read = |range: Range<u32>| &body[range.start as usize..range.end as usize];
            let unmask = |bytes| keyring.unmask_body(bytes, &to, &mut Vec::new());
            let unmasked = |bytes| unmask(bytes).unwrap_or_else(|| bytes.to_vec());

            let pieces = uncut(body.len() as u32, step, 128, |range| unmask(read(range)).is_some());
            prop_assert_eq!(pieces.flat_map(|piece| unmasked(read(piece))).collect::<Vec<_>>(), unmasked(&body));
        }
    }

    #[test]
    fn a_body_without_masks_is_cut_at_every_step() {
        assert_eq!(uncut(25, 10, 3, |_| false).collect::<Vec<_>>(), [0..10, 10..20, 20..25]);
    }
}
