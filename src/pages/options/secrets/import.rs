//! Import of `secrets.env`. The whole file is saved after a preview, or none of it.

use slicc_bridge::chrome::js::Pending;
use slicc_bridge::secrets::{Draft, entry, env};
use web_sys::{File, HtmlElement};

use super::dialog::IMPORT;
use super::list::labelled_row;
use super::{WHEN_USABLE, listed};
use crate::dom::{self, by_id, find, input};

/// A file of another kind has a problem on every line.
const PROBLEMS_SHOWN: usize = 20;

pub fn start() {
    dom::on_async(&by_id("import-file"), "change", preview);
}

pub fn choose_file() {
    by_id("import-file").click();
}

async fn preview() {
    let Some(file) = input("import-file").files().and_then(|files| files.get(0)) else { return };
    // Otherwise choosing the same file again, once it is mended, would be no change.
    input("import-file").set_value("");

    let (summary, rows, save) = match read(&file).await {
        Ok(drafts) => {
            let summary = format!("{} will be saved, for use in requests only.", count(drafts.len(), "secret"));
            (summary, drafts.iter().map(draft_row).collect::<Vec<_>>(), drafts)
        }
        Err(problems) => {
            let summary = format!("Nothing was saved. Mend {} and import it again.", count(problems.len(), "problem"));
            (summary, problems.iter().take(PROBLEMS_SHOWN).map(|problem| problem_row(problem)).collect(), Vec::new())
        }
    };
    dom::set_text(&by_id("import-summary"), &summary);
    dom::set_children(&by_id("import-list"), rows);
    by_id("import-save").set_hidden(save.is_empty());
    let news = format!("Imported {}. The file still holds their values. {WHEN_USABLE}", count(save.len(), "secret"));
    IMPORT.open(&format!("Import {}", file.name()), news, move || Ok(entry::import(save.clone(), &listed())));
}

async fn read(file: &File) -> Result<Vec<Draft>, Vec<String>> {
    if file.size() > env::MAX_FILE_BYTES as f64 {
        return Err(vec![format!("The file is larger than {} MiB.", env::MAX_FILE_BYTES >> 20)]);
    }
    let text = Pending::new(Ok(file.text().into())).await.map_err(|error| vec![error])?;
    match env::parse(&text.as_string().unwrap_or_default()) {
        Ok(drafts) if drafts.is_empty() => Err(vec!["The file holds no secrets.".into()]),
        Ok(drafts) => Ok(drafts),
        Err(problems) => Err(problems.iter().map(ToString::to_string).collect()),
    }
}

fn draft_row(draft: &Draft) -> HtmlElement {
    let replaces = listed().iter().any(|secret| secret.name == draft.name);
    let row =
        labelled_row("import-row", &draft.name, &draft.domains.join(", "), &[(replaces, "Replaces the saved one")]);
    let length = draft.value.as_ref().map_or(0, |value| value.chars().count());
    dom::set_text(&find(&row, ".length"), &count(length, "character"));
    row
}

fn problem_row(problem: &str) -> HtmlElement {
    let row = dom::from_template("import-problem");
    dom::set_text(&row, problem);
    row
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
