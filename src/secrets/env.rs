//! SLICC's `secrets.env`: for each secret a line `NAME=value` and a line `NAME_DOMAINS=a,b`.
//!
//! A value is taken literally, with no `$` expansion. Between double quotes, `\"` is the only escape.

use std::collections::HashMap;
use std::fmt;

use super::{Draft, domain};

/// Four times what the vault holds.
pub const MAX_FILE_BYTES: usize = 1 << 20;

const DOMAINS_SUFFIX: &str = "_DOMAINS";

/// Never quotes a value.
#[derive(Debug, PartialEq)]
pub struct Problem {
    pub line: usize,
    pub cause: String,
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Line {}: {}", self.line, self.cause)
    }
}

/// Every secret of the file, or else what stands in the way of that.
pub fn parse(text: &str) -> Result<Vec<Draft>, Vec<Problem>> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let (mut assignments, mut problems) = (Vec::new(), Vec::new());
    let mut lines = (1..).zip(text.split('\n'));
    while let Some((line, text)) = lines.next() {
        if text.contains(['\0', char::REPLACEMENT_CHARACTER]) && !trim(text).starts_with('#') {
            return Err(vec![Problem { line, cause: NOT_UTF8.into() }]);
        }
        match assignment(text, &mut lines.by_ref().map(|(_, text)| text)) {
            Ok(found) => assignments.extend(found.map(|(name, value)| Assignment { line, name, value })),
            Err(cause) => problems.push(Problem { line, cause }),
        }
    }
    if problems.is_empty() { pair(&assignments) } else { Err(problems) }
}

const NOT_UTF8: &str = "This is not UTF-8 text. Save the file as plain text in UTF-8.";

struct Assignment<'a> {
    line: usize,
    name: &'a str,
    value: String,
}

fn pair(assignments: &[Assignment]) -> Result<Vec<Draft>, Vec<Problem>> {
    let first: HashMap<_, _> = assignments.iter().rev().map(|assignment| (assignment.name, assignment)).collect();
    let (mut drafts, mut problems) = (Vec::new(), Vec::new());
    for Assignment { line, name, value } in assignments {
        let mut report = |cause| problems.push(Problem { line: *line, cause });
        if first[name].line != *line {
            if first[name].value != *value {
                report(format!("{name} has another value on line {}. Remove one of the two.", first[name].line));
            }
        } else if let Some(secret) = name.strip_suffix(DOMAINS_SUFFIX) {
            if !first.contains_key(secret) {
                report(format!("There are domains for {secret}, but no line {secret}=…"));
            } else if let Err(cause) = domain::parse_list(value) {
                report(cause);
            }
        } else if let Some(domains) = first.get(format!("{name}{DOMAINS_SUFFIX}").as_str()) {
            let domains = domain::parse_list(&domains.value).unwrap_or_default();
            let draft = Draft { name: (*name).into(), value: Some(value.clone()), domains, in_pages: false };
            match draft.check() {
                Ok(()) => drafts.push(draft),
                Err(rejection) => report(format!("{rejection}.")),
            }
        } else {
            report(format!("{name} has no domains. Add a line such as {name}{DOMAINS_SUFFIX}=api.example.com"));
        }
    }
    if problems.is_empty() { Ok(drafts) } else { Err(problems) }
}

/// `None` for a blank line or a comment. A quoted value may go on in `more_lines`.
fn assignment<'a>(
    line: &'a str,
    more_lines: &mut dyn Iterator<Item = &'a str>,
) -> Result<Option<(&'a str, String)>, String> {
    if is_blank_or_comment(line) {
        return Ok(None);
    }
    let (name, rest) = line.split_once('=').ok_or("Expected NAME=value.")?;
    let name = trim(name);
    let name = name.strip_prefix("export").filter(|rest| rest.starts_with(is_space)).map_or(name, trim);
    if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "_.-".contains(c)) {
        return Err("Expected NAME=value, with a name made of letters, digits, “_”, “.” and “-”.".into());
    }
    let value = rest.trim_start_matches(is_space);
    let comment = rest.match_indices('#').map(|(at, _)| at).find(|&at| rest[..at].ends_with(is_space));
    let value = match (value.chars().next(), comment) {
        (Some(quote @ ('"' | '\'')), _) => quoted(quote, &value[1..], more_lines)?,
        (Some('“' | '”' | '„' | '‘' | '’'), _) => {
            return Err("The quotes are curly. Use straight ones.".into());
        }
        (_, None) => trim(value).into(),
        (_, Some(comment)) if name.ends_with(DOMAINS_SUFFIX) => rest[..comment].into(),
        // SLICC would keep it and a shell would drop it, and a wrong guess would go unseen.
        (_, Some(_)) => return Err(format!("“#” may begin a comment or be part of {name}. Put the value in quotes.")),
    };
    Ok(Some((name, value)))
}

/// `first` is the rest of the line after the opening quote.
fn quoted<'a>(quote: char, first: &'a str, more_lines: &mut dyn Iterator<Item = &'a str>) -> Result<String, String> {
    let mut value = String::new();
    for line in [first].into_iter().chain(more_lines) {
        if line.contains(char::REPLACEMENT_CHARACTER) {
            return Err(NOT_UTF8.into());
        }
        let is_escaped = |&at: &usize| quote == '"' && line[..at].ends_with('\\');
        let Some(end) = line.match_indices(quote).map(|(at, _)| at).find(|at| !is_escaped(at)) else {
            value.extend([line, "\n"]);
            continue;
        };
        if !is_blank_or_comment(&line[end + 1..]) {
            break;
        }
        value.push_str(&line[..end]);
        return Ok(if quote == '"' { value.replace("\\\"", "\"") } else { value });
    }
    Err("The quotes do not pair up. Around a value that holds one kind of quote, use the other kind.".into())
}

fn is_blank_or_comment(text: &str) -> bool {
    matches!(trim(text).chars().next(), None | Some('#'))
}

/// Without the blanks and invisible marks that editors and copying leave around a text.
pub(super) fn trim(text: &str) -> &str {
    text.trim_matches(is_space)
}

fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}')
}

#[cfg(test)]
mod tests;
