use std::io::Write;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use emend_domain::api::export::{Format, Manifest, Selection};
use emend_exports::count;
use emend_service::{Caller, Written};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    project: super::Project,
    /// Without it: the trajectory_correction files, and trl/ beside them
    #[arg(short, long, value_parser = formats())]
    format: Option<Format>,
    /// The folder to write into
    #[arg(short, long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    output: PathBuf,
    /// Only this person's work; repeat it for several people
    #[arg(long, value_name = "NAME")]
    annotator: Vec<String>,
    /// Only work submitted on or after this UTC date or RFC 3339 time
    #[arg(long, value_name = "TIME")]
    since: Option<String>,
    /// Only work submitted on or before this UTC date or RFC 3339 time
    #[arg(long, value_name = "TIME")]
    until: Option<String>,
    /// Only work that a reviewer approved
    #[arg(long)]
    approved: bool,
    /// Keep only the first of identical training rows
    #[arg(long)]
    dedupe: bool,
    /// Put this share of the traces, such as 0.1, in validation files
    #[arg(long, value_name = "SHARE")]
    validation: Option<f64>,
    /// Decides which traces go to validation
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

fn formats() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::ALL.map(Format::name))
        .map(|name| Format::named(&name).expect("one of those listed"))
}

pub async fn run(args: Args) -> anyhow::Result<()> {
    let Args { annotator, since, until, approved, dedupe, validation, seed, output, .. } = args;
    let selection = Selection { annotator, since, until, approved, dedupe, validation, seed };
    let targets = match args.format {
        Some(format) => vec![(format, output)],
        None => {
            vec![(Format::TrajectoryCorrection, output.clone()), (Format::Trl, output.join("trl"))]
        }
    };
    let exported = args.project.with(async |service| {
        super::import::at_start(service).await?;
        let (operator, stop) = (Caller::operator(), crate::serve::stop_signal()?);
        // Dropping the export removes its partial files.
        tokio::select! {
            written = service.export(&operator, &targets, selection) => Ok(written?),
            () = stop => anyhow::bail!("interrupted; nothing was written"),
        }
    });
    let summaries: Vec<_> = exported.await?.iter().map(summary).collect();
    Ok(std::io::stdout().write_all(summaries.join("\n").as_bytes())?)
}

fn summary(Written { folder, manifest, notes }: &Written) -> String {
    let Manifest { format, submitted, edited, files, .. } = manifest;
    let (format, unedited) = (format.name(), submitted - edited);
    let mut text =
        format!("{format}: {submitted} submitted, {edited} edited, {unedited} unedited\n");
    for file in files {
        let rows = file.has_rows().then(|| count(file.rows, "row"));
        text +=
            &format!("{:>14}  {}\n", rows.unwrap_or_default(), folder.join(&file.name).display());
    }
    text + &notes.iter().map(|note| format!("  {note}\n")).collect::<String>()
}
