//! The encodings in which a value may come back, each paired with the mask in the same encoding.

use std::fmt::Write;

use base64ct::{Base64, Encoding};

use super::matcher::Pattern;

/// No form is this many times as long as its value.
pub const MAX_GROWTH: usize = 8;

/// How common libraries escape text.
const ESCAPES: [Escape; 20] = [
    JSON,
    // Python, PHP and Go.
    Escape::Json { ascii_only: true, also: "" },
    Escape::Json { ascii_only: true, also: "/" },
    Escape::Json { ascii_only: false, also: "<>&" },
    Escape::DotNetJson,
    // RFC 3986, `encodeURIComponent`, Python's `quote`, `encodeURI`, the browser's forms, and Go's and Python's forms.
    Escape::Percent { keeps: "-._~", space: "%20" },
    Escape::Percent { keeps: "-._~!'()*", space: "%20" },
    Escape::Percent { keeps: "-._~/", space: "%20" },
    Escape::Percent { keeps: "-._~!'()*;/?:@&=+$,#", space: "%20" },
    Escape::Percent { keeps: "-._*", space: "+" },
    Escape::Percent { keeps: "-._~", space: "+" },
    // RFC 3986 in lower case.
    Escape::LowerPercent,
    // The DOM's text and attributes, and templates.
    Escape::Html { quote: "\"", apostrophe: "'" },
    Escape::Html { quote: "&quot;", apostrophe: "'" },
    Escape::Html { quote: "&quot;", apostrophe: "&#39;" },
    Escape::Html { quote: "&quot;", apostrophe: "&#x27;" },
    Escape::Html { quote: "&quot;", apostrophe: "&#039;" },
    Escape::Html { quote: "&quot;", apostrophe: "&apos;" },
    JINJA,
    Escape::GoHtml,
];

/// As `JSON.stringify` does it.
const JSON: Escape = Escape::Json { ascii_only: false, also: "" };

const JINJA: Escape = Escape::Html { quote: "&#34;", apostrophe: "&#39;" };

/// Every form of `value`. Each also comes JSON-escaped, so that JSON can be checked without being parsed.
pub fn patterns(secret: usize, value: &str, mask: &str) -> Vec<Pattern> {
    let mut patterns: Vec<Pattern> = Vec::new();
    let mut add = |text: String, replacement: String| {
        let escaped = text.contains(|c| matches!(c, '"' | '\\' | ..' ')).then(|| JSON.apply(&text));
        for text in [Some(text), escaped].into_iter().flatten() {
            if patterns.iter().all(|known| known.text != text) {
                patterns.push(Pattern { text, secret, replacement: replacement.clone() });
            }
        }
    };
    add(value.into(), mask.into());
    if !value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte)) {
        for escape in ESCAPES {
            add(escape.apply(value), escape.apply(mask));
        }
    }

    // With as many bytes as the value, the mask leaves the base64 after it in step.
    let mask = [mask, &" ".repeat(value.len() - mask.len())].concat();
    for offset in 0..3 {
        let (inner, inner_mask) = (base64_within(offset, value, false), base64_within(offset, &mask, false));
        if inner.contains(['+', '/']) {
            add(url_safe(&inner), url_safe(&inner_mask));
        }
        add(inner, inner_mask);
        // In Basic credentials the neighbours are known, so the whole mask decodes, up to its first and last bit.
        let as_password = |text| base64_within(offset, &[":", text].concat(), true);
        add(as_password(value), as_password(&mask));
    }
    for after in ["", ":"] {
        let at_start = |text| base64_within(0, &[text, after].concat(), after.is_empty());
        add(at_start(value), at_start(&mask));
    }
    patterns
}

/// The base64 digits that `text` alone decides, when `offset` other bytes come before it.
fn base64_within(offset: usize, text: &str, is_last: bool) -> String {
    let digits = Base64::encode_string(&[&"\0\0"[..offset], text].concat().into_bytes());
    let bits = (offset + text.len()) * 8;
    let end = if is_last { bits.div_ceil(6) } else { bits / 6 };
    digits[(offset * 8).div_ceil(6)..end].into()
}

fn url_safe(base64: &str) -> String {
    let digit = |digit| match digit {
        '+' => '-',
        '/' => '_',
        other => other,
    };
    base64.chars().map(digit).collect()
}

#[derive(Clone, Copy)]
enum Escape {
    Json { ascii_only: bool, also: &'static str },
    Percent { keeps: &'static str, space: &'static str },
    DotNetJson,
    LowerPercent,
    Html { quote: &'static str, apostrophe: &'static str },
    GoHtml,
}

impl Escape {
    fn apply(self, text: &str) -> String {
        let mut escaped = String::new();
        for c in text.chars() {
            self.write(c, &mut escaped).expect("a string takes any text");
        }
        escaped
    }

    fn write(self, c: char, out: &mut String) -> std::fmt::Result {
        let mut utf8 = [0; 4];
        let mut bytes = c.encode_utf8(&mut utf8).bytes();
        match self {
            _ if c.is_ascii_alphanumeric() => out.write_char(c),
            Self::Json { ascii_only, also } => match c {
                '"' | '\\' => write!(out, "\\{c}"),
                '/' if also.contains(c) => out.write_str("\\/"),
                '\n' => out.write_str("\\n"),
                '\r' => out.write_str("\\r"),
                '\t' => out.write_str("\\t"),
                '\x08' => out.write_str("\\b"),
                '\x0c' => out.write_str("\\f"),
                _ if c < ' ' || also.contains(c) || (ascii_only && !c.is_ascii()) => {
                    c.encode_utf16(&mut [0; 2]).iter().try_for_each(|unit| write!(out, "\\u{unit:04x}"))
                }
                _ => out.write_char(c),
            },
            Self::DotNetJson if c > '~' || "\"&'+<>`".contains(c) => {
                c.encode_utf16(&mut [0; 2]).iter().try_for_each(|unit| write!(out, "\\u{unit:04X}"))
            }
            Self::DotNetJson => JSON.write(c, out),
            Self::Percent { keeps, .. } if keeps.contains(c) => out.write_char(c),
            Self::Percent { space, .. } if c == ' ' => out.write_str(space),
            Self::Percent { .. } => bytes.try_for_each(|byte| write!(out, "%{byte:02X}")),
            Self::LowerPercent if "-._~".contains(c) => out.write_char(c),
            Self::LowerPercent => bytes.try_for_each(|byte| write!(out, "%{byte:02x}")),
            Self::GoHtml if c == '+' => out.write_str("&#43;"),
            Self::GoHtml => JINJA.write(c, out),
            Self::Html { quote, apostrophe } => match c {
                '&' => out.write_str("&amp;"),
                '<' => out.write_str("&lt;"),
                '>' => out.write_str("&gt;"),
                '\u{a0}' => out.write_str("&nbsp;"),
                '"' => out.write_str(quote),
                '\'' => out.write_str(apostrophe),
                _ => out.write_char(c),
            },
        }
    }
}
