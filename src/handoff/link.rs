//! The `Link` header (RFC 8288). One malformed entry does not spoil the others.

use percent_encoding::percent_decode_str;

use crate::address::Address;

const BLANKS: [char; 2] = [' ', '\t'];

#[derive(Debug, PartialEq)]
pub struct Link {
    reference: String,
    /// In order, with names in lower case.
    parameters: Vec<(String, String)>,
}

/// Takes the values of all of a response's `Link` headers.
pub fn parse(values: &[String]) -> Vec<Link> {
    let text = values.join(",").replace('\n', ",");
    let mut rest = Cursor(&text);
    let mut links = Vec::new();
    while !rest.0.is_empty() {
        if rest.eat('<') {
            let reference = rest.take_until(&['>']).into();
            if rest.eat('>') {
                links.push(Link { reference, parameters: rest.parameters() });
            }
        }
        rest.skip_entry();
    }
    links
}

impl Link {
    /// Only the first `rel` counts.
    pub fn has_relation(&self, relation: &str) -> bool {
        self.values("rel").next().is_some_and(|relations| relations.split(BLANKS).any(|word| word == relation))
    }

    /// The last value wins, and `name*` wins over `name`.
    pub fn parameter(&self, name: &str) -> Option<String> {
        let starred = [name, "*"].concat();
        let extended = self.values(&starred).rev().find_map(decode_extended);
        extended.or_else(|| self.values(name).next_back().map(Into::into))
    }

    /// The reference as an absolute URL, or as written if it cannot be resolved.
    pub fn target(&self, page: &Address) -> String {
        page.join(&self.reference).map_or_else(|| self.reference.clone(), |address| address.href)
    }

    fn values(&self, wanted: &str) -> impl DoubleEndedIterator<Item = &str> {
        self.parameters.iter().filter(move |(name, _)| name == wanted).map(|(_, value)| value.as_str())
    }
}

/// RFC 8187: `UTF-8'<language>'<percent-encoded>`.
fn decode_extended(value: &str) -> Option<String> {
    let (charset, rest) = value.split_once('\'')?;
    let (_language, encoded) = rest.split_once('\'')?;
    let is_escape = |rest: &str| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
    let is_valid = charset.eq_ignore_ascii_case("utf-8") && encoded.split('%').skip(1).all(is_escape);
    percent_decode_str(encoded).decode_utf8().ok().filter(|_| is_valid).map(Into::into)
}

/// The text that is still unread.
struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    fn parameters(&mut self) -> Vec<(String, String)> {
        let mut parameters = Vec::new();
        while self.eat(';') {
            self.skip_blanks();
            let name = self.take_until(&['=', ';', ',', '"', ' ', '\t']).to_ascii_lowercase();
            parameters.push((name, if self.eat('=') { self.value() } else { String::new() }));
        }
        parameters
    }

    fn value(&mut self) -> String {
        if self.eat('"') { self.rest_of_quoted() } else { self.take_until(&[';', ',', ' ', '\t']).into() }
    }

    fn rest_of_quoted(&mut self) -> String {
        let mut value = String::new();
        loop {
            match self.next() {
                None | Some('"') => return value,
                Some('\\') => value.extend(self.next()),
                Some(other) => value.push(other),
            }
        }
    }

    /// Moves past the next comma outside quotes.
    fn skip_entry(&mut self) {
        loop {
            match self.next() {
                None | Some(',') => return,
                Some('"') => drop(self.rest_of_quoted()),
                Some(_) => {}
            }
        }
    }

    /// Moves past blanks, and past `wanted` if that comes next.
    fn eat(&mut self, wanted: char) -> bool {
        self.skip_blanks();
        self.0.strip_prefix(wanted).map(|rest| self.0 = rest).is_some()
    }

    fn skip_blanks(&mut self) {
        self.0 = self.0.trim_start_matches(BLANKS);
    }

    fn take_until(&mut self, ends: &[char]) -> &'a str {
        let taken;
        (taken, self.0) = self.0.split_at(self.0.find(ends).unwrap_or(self.0.len()));
        taken
    }

    fn next(&mut self) -> Option<char> {
        let mut characters = self.0.chars();
        let next = characters.next();
        self.0 = characters.as_str();
        next
    }
}

#[cfg(test)]
mod tests {
    use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn write(link: &Link, blank: &str) -> String {
        let quoted = |value: &str| value.replace('\\', "\\\\").replace('"', "\\\"");
        let parameters = link
            .parameters
            .iter()
            .map(|(name, value)| format!("{blank};{blank}{}{blank}={blank}\"{}\"", name.to_uppercase(), quoted(value)));
        format!("{blank}<{}>{}{blank}", link.reference, parameters.collect::<String>())
    }

    fn any_link() -> impl Strategy<Value = Link> {
        let parameters = vec(("[a-z]{1,5}", "[a-zé<>;,= \"\\\\]{0,12}"), 0..4);
        ("[a-z/;,\"]{0,8}", parameters).prop_map(|(reference, parameters)| Link { reference, parameters })
    }

    #[test]
    fn a_broken_escape_leaves_the_plain_parameter() {
        let links = parse(&["<>; title=plain; title*=UTF-8''100%".into()]);
        assert_eq!(links[0].parameter("title").unwrap(), "plain");
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn links_read_back_as_written_between_junk(
            links in vec(any_link(), 0..4),
            blank in "[ \t]{0,2}",
            junk in "([a-z;=]|\"[<>,]*\"){0,4}",
        ) {
            let values: Vec<_> = links.iter().flat_map(|link| [junk.clone(), write(link, &blank)]).collect();
            prop_assert_eq!(parse(&values), links);
        }

        #[test]
        fn any_text_survives_the_extended_form(title in ".*") {
            let header = format!("<>; title*=utf-8'de'{}; title=x", utf8_percent_encode(&title, NON_ALPHANUMERIC));
            prop_assert_eq!(parse(&[header])[0].parameter("title"), Some(title));
        }

        #[test]
        fn noise_makes_no_more_links_than_it_has_brackets(noise in "[<>;,=*'%\"\\\\ \t\naé😀]{0,40}") {
            let links = parse(std::slice::from_ref(&noise));
            links.iter().for_each(|link| drop(link.parameter("a")));
            prop_assert!(links.len() <= noise.matches('<').count().min(noise.matches('>').count()));
        }
    }
}
