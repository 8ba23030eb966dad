use std::collections::HashSet;
use std::path::Path;

use belay_protocol::{METHODS, Undo, typescript_declarations};

#[test]
fn the_generated_types_are_fresh() {
    // Cargo runs it in its crate. A path that was compiled in may be another checkout's, where two share a target folder.
    let file = Path::new("../../../ui/src/api/generated.ts");
    let wanted = typescript_declarations();
    if std::env::var_os("BELAY_RENEW_GENERATED").is_some() {
        std::fs::write(file, &wanted).unwrap();
    }
    let found = std::fs::read_to_string(file).unwrap().replace("\r\n", "\n");
    assert!(found == wanted, "ui/src/api/generated.ts is stale: run `npm run generate`");
}

#[test]
fn method_names_are_unique() {
    let names: HashSet<_> = METHODS.iter().map(|method| method.name).collect();
    assert_eq!(names.len(), METHODS.len());
}

#[test]
fn a_misspelt_parameter_is_refused() {
    let error = serde_json::from_str::<Undo>(r#"{"session": "a", "dryrun": true}"#).unwrap_err();
    assert!(error.to_string().contains("dryrun"));
}
