//! A diff that follows typing.

use std::ops::Range;

use crate::pieces::{Piece, pieces};
use crate::replacements::{Replacement, replacements};
use crate::tokens::{first_difference, trim};

/// More typing than this can change what matches anywhere, so the whole texts are compared again.
const FOLLOWED_BYTES: usize = 16;
/// A keystroke leaves alone the replacements that are this far from it.
const FAR_BYTES: usize = 24;

/// Remembers its last diff, and after a keystroke compares only the stretch around that key.
#[derive(Default)]
pub struct Differ {
    old: String,
    new: String,
    replacements: Vec<Replacement>,
    /// Bytes typed and deleted since the whole texts were compared.
    followed: usize,
}

impl Differ {
    pub fn diff<'a>(&mut self, old: &'a str, new: &'a str) -> Vec<Piece<'a>> {
        let edit = trim(&self.new, new, |_, _| true);
        self.followed += edit.old.len() + edit.new.len();
        if self.followed <= FOLLOWED_BYTES && first_difference(&self.old, old).is_none() {
            self.follow(new, edit.prefix.len()..edit.prefix.len() + edit.old.len());
        } else {
            self.replacements = replacements(old, new, [0..old.len(), 0..new.len()]);
            self.followed = 0;
            old.clone_into(&mut self.old);
        }
        new.clone_into(&mut self.new);
        pieces(old, new, &self.replacements)
    }

    /// `new` differs from the last new text only in what took the place of the bytes `edited`.
    fn follow(&mut self, new: &str, edited: Range<usize>) {
        let all = &mut self.replacements;
        let first = all.partition_point(|one| one.added.end + FAR_BYTES <= edited.start);
        let after = all.partition_point(|one| one.added.start < edited.end + FAR_BYTES);
        let moved = |at: usize| at + new.len() - self.new.len();
        for Replacement { added, .. } in &mut all[after..] {
            *added = moved(added.start)..moved(added.end);
        }
        let from = all[..first].last().map_or((0, 0), |last| (last.removed.end, last.added.end));
        let to = (all.get(after))
            .map_or((self.old.len(), new.len()), |next| (next.removed.start, next.added.start));
        all.splice(first..after, replacements(&self.old, new, [from.0..to.0, from.1..to.1]));
    }
}
