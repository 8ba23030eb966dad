//! The notices that the common licences ask for in their own words.

use spdx::Expression;

pub enum Terms {
    Spdx(String),
    /// A licence file that is none of those that are recognised.
    Verbatim(String),
}

const MIT: &str = include_str!("notices/mit.txt");
const ISC: &str = include_str!("notices/isc.txt");
const BSD: &str = include_str!("notices/bsd.txt");
const BSD_THIRD_CLAUSE: &str = "3. Neither the name of the copyright holder nor the names of its contributors
   may be used to endorse or promote products derived from this software
   without specific prior written permission.

";
const APACHE: &str = include_str!("notices/apache.txt");
const GNU: &str = include_str!("notices/gnu.txt");
const MOZILLA: &str = "This Source Code Form is subject to the terms of the Mozilla Public
License, v. 2.0. If a copy of the MPL was not distributed with this
file, You can obtain one at https://mozilla.org/MPL/2.0/.";

/// None if it is no SPDX expression. Case is forgiven, and so is Cargo's old `MIT/Apache-2.0`.
pub fn canonical(given: &str) -> Option<String> {
    let spaced = given.replace('/', " OR ").replace('(', " ( ").replace(')', " ) ");
    let spell = |word: &str| {
        let known = spdx::identifiers::LICENSES.iter().map(|license| license.name).chain(["OR", "AND", "WITH"]);
        known.into_iter().find(|name| name.eq_ignore_ascii_case(word)).unwrap_or(word).to_owned()
    };
    let text = spaced.split_whitespace().map(spell).collect::<Vec<_>>().join(" ").replace("( ", "(").replace(" )", ")");
    let mode = spdx::ParseMode { allow_imprecise_license_names: false, ..spdx::ParseMode::LAX };
    Expression::parse_mode(&text, mode).is_ok().then_some(text)
}

/// The id of a licence file's text, if it is one of the common ones.
pub fn recognise(text: &str) -> Option<&'static str> {
    let squeeze =
        |text: &str| text.to_lowercase().chars().filter(|character| character.is_alphabetic()).collect::<String>();
    let words = squeeze(text);
    // A short licence with a clause added is another licence.
    let is_just = |notice: &str| {
        let notice = squeeze(&notice.replace("{third}", ""));
        words.contains(&notice[..80])
            && words.contains(&notice[notice.len() - 80..])
            && words.len().abs_diff(notice.len()) < 330
    };
    let title = squeeze(&text.chars().take(400).collect::<String>());
    let version =
        |number: &str| text.chars().take(400).collect::<String>().to_lowercase().contains(&format!("version {number}"));
    let found = [
        ("MIT", is_just(MIT) && words.contains(&squeeze(MIT)[..480])),
        ("ISC", is_just(ISC)),
        ("BSD-3-Clause", is_just(BSD) && words.contains("endorseorpromote") && !words.contains("advertising")),
        ("BSD-2-Clause", is_just(BSD) && !words.contains("advertising")),
        ("Apache-2.0", title.contains("apachelicense") && version("2.0")),
        ("MPL-2.0", title.contains("mozillapubliclicense") && version("2.0")),
        // The text does not say whether later versions may be used, and `-only` grants no more than it does.
        ("AGPL-3.0-only", title.contains("gnuafferogeneralpubliclicense") && version("3")),
        ("LGPL-3.0-only", title.contains("gnulessergeneralpubliclicense") && version("3")),
        ("LGPL-2.1-only", title.contains("gnulessergeneralpubliclicense") && version("2.1")),
        ("GPL-3.0-only", title.contains("gnugeneralpubliclicense") && version("3")),
        ("GPL-2.0-only", title.contains("gnugeneralpubliclicense") && version("2")),
    ];
    found.into_iter().find(|(_, fits)| *fits).map(|(id, _)| id)
}

impl Terms {
    /// `copyright` is the year and the holder.
    pub fn notice(&self, copyright: &str) -> String {
        let id = match self {
            Self::Verbatim(text) => return text.trim_matches(['\r', '\n']).trim_end().to_owned(),
            Self::Spdx(id) => id.as_str(),
        };
        let body = match id {
            "MIT" => MIT.to_owned(),
            "ISC" => ISC.to_owned(),
            "BSD-2-Clause" => BSD.replace("{third}", ""),
            "BSD-3-Clause" => BSD.replace("{third}", BSD_THIRD_CLAUSE),
            "Apache-2.0" => APACHE.to_owned(),
            "MPL-2.0" => MOZILLA.to_owned(),
            other => gnu_notice(other).unwrap_or_default(),
        };
        format!("Copyright (c) {copyright}\nSPDX-License-Identifier: {id}\n\n{body}").trim_end().to_owned()
    }
}

fn gnu_notice(id: &str) -> Option<String> {
    let (family, rest) = id.split_once('-').filter(|_| !id.contains(' '))?;
    let (_, name) =
        [("GPL", ""), ("LGPL", "Lesser "), ("AGPL", "Affero ")].into_iter().find(|(known, _)| *known == family)?;
    let version = ["2.0", "2.1", "3.0"].into_iter().find(|version| rest.starts_with(version))?.trim_end_matches(".0");
    let versions = match rest.ends_with("-or-later") || rest.ends_with('+') {
        true => format!("either version {version} of the License, or (at your option)\nany later version"),
        false => format!("version {version} of the License"),
    };
    Some(GNU.replace("{name}", &format!("GNU {name}General Public License")).replace("{versions}", &versions))
}
