//! Finding a frame by what a user calls it.

use super::Writer;
use crate::frames::FrameId;
use crate::text::suggestion;

const GREEK: [(&str, &str); 5] = [("sigma", "σ"), ("phi", "φ"), ("pi", "π"), ("omega", "ω"), ("Omega", "Ω")];

/// A name's words in plain lower-case letters, without possessives, plurals and articles.
fn words(name: &str) -> Vec<String> {
    let plain = deunicode::deunicode(name).to_lowercase().replace("'s", "").replace("iz", "is");
    let all = plain.split(|c: char| !c.is_alphanumeric()).filter(|word| !["", "the"].contains(word));
    all.map(|word| word.trim_end_matches('s').to_owned()).collect()
}

impl Writer<'_> {
    /// The frame with this id, name or sign, or else with the shortest name that has all these words. The error
    /// suggests the nearest name.
    pub fn find(self, wanted: &str) -> Result<FrameId, String> {
        let name = |id| self.name(id).or_else(|| self.theorem(id));
        let named = Vec::from_iter(self.frames.iter().filter_map(|(id, _)| Some((id, name(id)?))));
        let (wanted, asked) = (wanted.trim(), words(wanted));
        let letters = wanted.split('(').next().unwrap_or(wanted);
        let letters = GREEK.iter().find(|(spelt, _)| *spelt == letters).map_or(letters, |(_, sign)| sign);
        let sign = |id: FrameId| Some(self.familiar(id)?.entry.write.as_ref()?.split_once("({a}")?.0);
        let has_all = |name: &str| !asked.is_empty() && asked.iter().all(|word| words(name).contains(word));
        let misfit = |&(id, name): &(FrameId, &str)| match () {
            () if name == wanted => Some((0, id)),
            () if has_all(name) && words(name) == asked => Some((1, id)),
            () if sign(id) == Some(letters) => Some((2, id)),
            () => has_all(name).then(|| (2 + words(name).len(), id)),
        };
        let found = self.by_label(wanted).or_else(|| Some(named.iter().filter_map(misfit).min()?.1));
        found.ok_or_else(|| match super::glossary::names().find(|name| has_all(name)) {
            Some(known) => format!("a longer run may come to `{known}`"),
            None => suggestion(wanted, named.iter().map(|it| it.1)),
        })
    }
}
