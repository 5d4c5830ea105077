//! `houserule fmt`: formats rule files in place.

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;

use crate::cli::{Output, remark, write_json};
use crate::diagnostic::{Diagnostic, Problems};
use crate::load::text;
use crate::source::{Sources, Span, printable};
use crate::{files, limits, stack, syntax};

#[derive(Args)]
pub struct FmtArgs {
    /// Rule files
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Change nothing, but name the files that would change, and exit with 1 if there are any
    #[arg(long)]
    check: bool,
    /// Write JSON, and nothing else, to standard output
    #[arg(long)]
    json: bool,
}

pub fn fmt(args: &FmtArgs, out: Output) -> anyhow::Result<bool> {
    let (mut passed, mut reports) = (true, Vec::new());
    for path in &args.files {
        let (name, outcome) = (path.display().to_string(), format_file(path, args.check));
        let (is_changed, problems) =
            outcome.map_or_else(|problems| (false, problems), |changed| (changed, Problems::default()));
        passed &= problems.is_empty() && !(is_changed && args.check);
        if args.json {
            reports.push(json!({ "name": name, "changed": is_changed, "diagnostics": problems.to_json() }));
        } else if is_changed {
            writeln!(out, "{}: {}", printable(&name), if args.check { "would change" } else { "formatted" })?;
        } else if !problems.is_empty() {
            out.flush()?;
            remark(&problems.render(true));
        }
    }
    if args.json {
        write_json(out, &json!({ "format": crate::render::json::FORMAT, "files": reports }))?;
    }
    Ok(passed)
}

/// Gives whether the file was in need of it.
fn format_file(path: &Path, is_dry_run: bool) -> Result<bool, Problems> {
    let bytes = files::read(path, limits::FILE_BYTES)?;
    let (written, fault) = text::decode(&bytes);
    let formatted = match fault {
        Some(at) => Err(text::not_text(Span::new(0, at, at))),
        None => stack::for_parsing(|| syntax::format(&written))?,
    };
    let formatted = formatted.map_err(|error| {
        let mut sources = Sources::default();
        sources.add(path.display().to_string(), written.clone());
        Problems::new(sources.into(), vec![error])
    })?;
    let encoded = text::encode_like(&bytes, &formatted);
    if formatted != written && encoded.len() > limits::FILE_BYTES {
        let cause = format!("it would be larger than {} bytes", limits::FILE_BYTES);
        return Err(Diagnostic::unplaced(format!("cannot format `{}`: {cause}", path.display())).into());
    }
    if formatted != written && !is_dry_run {
        files::write(path, &encoded)?;
    }
    Ok(formatted != written)
}
