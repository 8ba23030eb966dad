//! The method table and its types, as TypeScript.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

use crate::*;

struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_some() {
            let declaration = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
            if self.by_name.insert(T::ident(&self.config), declaration).is_some() {
                return;
            }
        }
        T::visit_dependencies(self);
        T::visit_generics(self);
    }
}

/// The text of `ui/src/api/generated.ts`.
pub fn typescript_declarations() -> String {
    let mut types = Declarations { config: Config::new().with_large_int("number"), by_name: BTreeMap::new() };
    let mut rows = String::new();
    macro_rules! declare {
        ($(#[doc = $doc:literal] $name:literal => $domain:ident::$handler:ident($parameters:ty) -> $result:ty;)*) => {$(
            types.visit::<$parameters>();
            types.visit::<$result>();
            rows += &format!(
                "  /**{} */\n  \"{}\": {{ parameters: {}; result: {} }};\n",
                $doc,
                $name,
                <$parameters>::name(&types.config),
                <$result>::name(&types.config),
            );
        )*};
    }
    method_table!(declare);
    types.visit::<RequestFrame>();
    types.visit::<ServerFrame>();
    let declarations: Vec<String> = types.by_name.into_values().collect();
    format!(
        "// Generated from the method table in the protocol crate. Renew it with `npm run generate`.\n\n\
         export type Methods = {{\n{rows}}};\n\n{}",
        declarations.join("\n")
    )
}
