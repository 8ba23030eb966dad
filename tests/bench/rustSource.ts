/** Rust, for which neither editor starts a language server here. */
export function rustSource(name: string, lines: number): string {
  const item = (index: number): string => `/// Adds up part ${index}.
pub fn ${name}_${index}(values: &[u64], limit: u64) -> Result<u64, String> {
    let mut total = ${index};
    for value in values.iter().filter(|value| **value < limit) {
        total += value * ${index % 97};
    }
    check(total, "part ${index} is too large")?;
    Ok(total)
}

`;
  return Array.from({ length: lines / 10 }, (_, index) => item(index)).join("");
}
