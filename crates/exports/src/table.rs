//! The kinds of row that each format has, and the files that hold them.

use emend_domain::api::export::Format;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Table {
    Audit,
    Sft,
    Dpo,
    Trajectories,
    Labels,
}

impl Table {
    pub fn of(format: Format) -> &'static [Table] {
        match format {
            Format::TrajectoryCorrection => &[Table::Audit, Table::Sft, Table::Dpo, Table::Labels],
            Format::Trl => &[Table::Sft, Table::Dpo, Table::Trajectories],
            Format::OpenAi | Format::LlamaFactory => &[Table::Sft, Table::Dpo],
        }
    }

    /// Only these are split and deduplicated.
    pub fn is_for_training(self) -> bool {
        !matches!(self, Table::Audit | Table::Labels)
    }

    /// What stands before and after each row.
    pub fn separators(self) -> [&'static str; 2] {
        if self == Table::Audit { [",\n", ""] } else { ["", "\n"] }
    }

    /// The file's name, followed by that of its validation file if there is one.
    pub fn files(self, format: Format, split: bool) -> &'static [&'static str] {
        let names: &[&str] = match (self, format == Format::TrajectoryCorrection) {
            (Table::Audit, _) => &["trajectory_corrections.json"],
            (Table::Labels, _) => &["labels.jsonl"],
            (Table::Sft, true) => &["trajectory_sft.jsonl", "trajectory_sft_validation.jsonl"],
            (Table::Dpo, true) => &["trajectory_dpo.jsonl", "trajectory_dpo_validation.jsonl"],
            (Table::Sft, false) => &["sft.jsonl", "sft_validation.jsonl"],
            (Table::Dpo, false) => &["dpo.jsonl", "dpo_validation.jsonl"],
            (Table::Trajectories, _) => {
                &["sft_trajectories.jsonl", "sft_trajectories_validation.jsonl"]
            }
        };
        if split { names } else { &names[..1] }
    }
}
