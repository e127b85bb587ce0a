//! What becomes of a trace whose id is known already.

use std::collections::HashMap;
use std::sync::Arc;

use emend_domain::api::import::ImportReport;
use emend_domain::config::Mapping;
use emend_formats::input::{Entry, Remarks};

use crate::Result;
use crate::store::Db;
use crate::store::import::{self, Holder};

/// Where traces come from.
pub struct Origin {
    /// For messages.
    pub shown: String,
    /// The same for every version of one file; empty if there is no telling.
    pub source: String,
}

/// What one import has done so far.
#[derive(Default)]
pub struct Ledger {
    pub report: ImportReport,
    pub notes: Remarks,
    /// Set if the config chose it, and so expects traces to have it.
    id_key: Option<String>,
    /// By `seq`: the traces that this import has met. A file that uses one id twice holds two
    /// traces, not two versions of one, so these are never replaced.
    met: Vec<bool>,
}

impl Ledger {
    pub fn new(mapping: &Mapping) -> Ledger {
        let id_key = Some(mapping.id_key.clone()).filter(|key| *key != Mapping::default().id_key);
        Ledger { id_key, ..Ledger::default() }
    }

    fn meet(&mut self, seq: i64) {
        let seq = seq as usize;
        self.met.resize(self.met.len().max(seq + 1), false);
        self.met[seq] = true;
    }

    fn was_met(&self, seq: i64) -> bool {
        self.met.get(seq as usize) == Some(&true)
    }

    fn note(&mut self, kind: &str, origin: &Origin, entry: &Entry, text: String) {
        self.notes.add_of_kind(kind, &origin.shown, entry.line, &text);
    }

    fn note_gaps(&mut self, origin: &Origin, entry: &Entry) {
        let id = &entry.id;
        if entry.task.is_empty() {
            let text = format!("{id:?} has no task; `item_properties.text_key` names its key");
            self.note("no task", origin, entry, text);
        }
        if let Some(doubt) = &entry.doubt {
            self.note(doubt, origin, entry, format!("{id:?} {doubt}"));
        }
        if let Some(key) = self.id_key.as_ref().filter(|_| entry.is_unnamed) {
            let text = format!("there is no `{key}`, the config's `id_key`, so its id is {id:?}");
            self.note("no id", origin, entry, text);
        }
    }

    pub async fn store(&mut self, db: &mut Db, entries: Vec<(Arc<Origin>, Entry)>) -> Result<()> {
        let ids: Vec<&str> = entries.iter().map(|(_, entry)| entry.id.as_str()).collect();
        let by_id = |holder: Holder| (holder.id.clone(), holder);
        let mut holders: HashMap<_, _> =
            import::holders(db, &ids).await?.into_iter().map(by_id).collect();
        let (mut new, mut seq) = (Vec::new(), import::last_seq(db).await?);
        'entries: for (origin, mut entry) in entries {
            let (wanted, first) = (entry.id.clone(), holders.get(&entry.id).cloned());
            // An earlier import may have kept this very trace under a suffix.
            while let Some(holder) = holders.get(&entry.id) {
                if holder.content_hash == entry.content_hash {
                    self.meet(holder.seq);
                    self.report.unchanged += 1;
                    continue 'entries;
                }
                entry.id = entry.id_with_suffix();
                if !holders.contains_key(&entry.id) {
                    holders.extend(import::holders(db, &[&entry.id]).await?.into_iter().map(by_id));
                }
            }
            if let Some(mut holder) = first {
                let cause = if self.was_met(holder.seq) && holder.source == origin.source {
                    "is used twice"
                } else if holder.source != origin.source || origin.source.is_empty() {
                    "belongs to a trace from another file"
                } else if holder.handed {
                    "belongs to an earlier version that someone was handed"
                } else {
                    entry.id = wanted;
                    import::replace(db, holder.seq, &entry).await?;
                    self.meet(holder.seq);
                    self.report.replaced += 1;
                    let text =
                        format!("{:?} has changed, and replaces its earlier version", entry.id);
                    self.note("replaced", &origin, &entry, text);
                    self.note_gaps(&origin, &entry);
                    holder.content_hash = entry.content_hash;
                    holders.insert(entry.id, holder);
                    continue;
                };
                self.report.renamed += 1;
                let text =
                    format!("the id {wanted:?} {cause}; both are kept, this one as {:?}", entry.id);
                self.note(cause, &origin, &entry, text);
            }
            self.note_gaps(&origin, &entry);
            seq += 1;
            self.meet(seq);
            self.report.added += 1;
            let (id, content_hash) = (entry.id.clone(), entry.content_hash.clone());
            let holder =
                Holder { id, seq, content_hash, source: origin.source.clone(), handed: false };
            holders.insert(entry.id.clone(), holder.clone());
            new.push((holder, entry));
        }
        import::insert(db, &new).await
    }
}
