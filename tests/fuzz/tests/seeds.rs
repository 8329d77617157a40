//! Each property holds on its seeds, and enough of them are accepted for the fuzzer to get past the parser.

use iaga_fuzz::seeds;

fn accepted_share(target: fn(&[u8]) -> bool, seeds: &[String]) -> f64 {
    seeds.iter().filter(|seed| target(seed.as_bytes())).count() as f64 / seeds.len() as f64
}

#[test]
fn every_file_and_message_that_we_write_is_accepted() {
    assert_eq!(accepted_share(iaga_fuzz::evidence, &seeds::evidence()), 1.0);
    assert_eq!(accepted_share(iaga_fuzz::export, &seeds::export()), 1.0);
    assert_eq!(accepted_share(iaga_fuzz::manifest, &seeds::manifest()), 1.0);
    assert_eq!(accepted_share(iaga_fuzz::mcp, &seeds::mcp()), 1.0);
}

#[test]
fn policies_and_commands_are_a_mix_of_good_and_bad() {
    assert!((0.2..1.0).contains(&accepted_share(iaga_fuzz::dictum, &seeds::dictum())));
    assert!((0.9..1.0).contains(&accepted_share(iaga_fuzz::effects, &seeds::effects())));
}
