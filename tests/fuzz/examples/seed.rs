//! Writes each target's seeds to where cargo-fuzz looks for its corpus.

use std::path::Path;
use std::{fs, io};

use iaga_fuzz::seeds;

fn main() -> io::Result<()> {
    for (target, seeds) in [
        ("dictum", seeds::dictum()),
        ("effects", seeds::effects()),
        ("evidence", seeds::evidence()),
        ("export", seeds::export()),
        ("manifest", seeds::manifest()),
        ("mcp", seeds::mcp()),
    ] {
        let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
        fs::create_dir_all(&corpus)?;
        seeds.iter().try_for_each(|seed| fs::write(corpus.join(iaga_receipts::digest(seed)), seed))?;
        println!("{target}: {} seeds", seeds.len());
    }
    Ok(())
}
