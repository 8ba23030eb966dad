//! In a Seatbelt profile the last rule that matches decides. Paths are passed as parameters, so
//! that no name can become a part of the profile.

use std::ffi::OsString;
use std::path::PathBuf;

use super::confinement::Confinement;

pub const PROGRAM: &str = "/usr/bin/sandbox-exec";

/// Apple events, `open` and launchd's jobs would each start a program outside.
const BASE: &str = r#"(version 1)
(allow default)
(deny appleevent-send)
(deny lsopen)
(deny job-creation)
(deny file-write*)
(allow file-write* (literal "/dev/null" "/dev/zero" "/dev/tty" "/dev/ptmx" "/dev/dtracehelper") (regex #"^/dev/(fd/|ttys)[0-9]+$"))
"#;

const NO_NETWORK: &str = "(deny network-outbound (remote ip))\n(allow network-outbound (remote ip \"localhost:*\"))\n";

/// The arguments of `sandbox-exec`, up to the program.
pub fn seatbelt_arguments(confinement: &Confinement) -> Vec<OsString> {
    let Confinement { read_only, protected, hidden, shown, network, .. } = confinement;
    let (mut profile, mut parameters) = (BASE.to_owned(), Vec::new());
    let rules = [
        ("allow file-write*", &confinement.surely_writable()),
        ("deny file-write*", read_only),
        ("allow file-write*", &confinement.scratch),
        ("deny file-write*", protected),
        ("deny file-read-data file-write* network-outbound", hidden),
        ("allow file-read-data", shown),
    ];
    for (rule, path) in rules.iter().flat_map(|(rule, paths)| paths.iter().map(move |path| (rule, path))) {
        profile += &format!("({rule} (subpath (param \"PATH_{}\")))\n", parameters.len());
        let mut parameter = OsString::from(format!("-DPATH_{}=", parameters.len()));
        // Rules see a path after its links: /tmp is /private/tmp.
        parameter.push(path.canonicalize().unwrap_or_else(|_| path.components().collect::<PathBuf>()));
        parameters.push(parameter);
    }
    if !network {
        profile += NO_NETWORK;
    }
    [vec!["-p".into(), profile.into()], parameters].concat()
}
