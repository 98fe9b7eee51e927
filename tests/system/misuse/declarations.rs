//! Functions and enumerations, as C headers declare them.

/// C text without its line comments.
pub struct Declarations(String);

pub struct Function {
    pub name: String,
    pub returns: String,
    /// Each as a type and a name.
    pub parameters: Vec<String>,
}

impl Declarations {
    pub fn new(text: &str) -> Self {
        Self(text.lines().flat_map(|line| [line.split("//").next().unwrap_or_default(), "\n"]).collect())
    }

    /// A prototype starts at the start of a line.
    pub fn function(&self, name: &str) -> Option<Function> {
        self.0.match_indices(&format!("{name}(")).find_map(|(start, opening)| {
            let returns = self.0[..start].rsplit('\n').next()?;
            let starts_line = returns.starts_with(char::is_alphabetic) && returns.ends_with([' ', '*']);
            let (list, _) = self.0[start + opening.len()..].split_once(");").filter(|_| starts_line)?;
            let mut depth = 0;
            let separates = |character| {
                depth += i32::from(character == '(') - i32::from(character == ')');
                character == ',' && depth == 0
            };
            let parameters = list.split(separates).map(str::trim).filter(|&text| text != "void");
            let parameters = parameters.map(str::to_owned).collect();
            Some(Function { name: name.to_owned(), returns: returns.trim().to_owned(), parameters })
        })
    }

    /// Values outside an enumeration: negative, the count that closes it, just past its end, and huge.
    pub fn outside(&self, enumeration: &str) -> Vec<String> {
        let alias = self.0.lines().find_map(|line| {
            line.strip_prefix("typedef ")?
                .strip_suffix(&format!(" {enumeration};"))
                .filter(|it| !it.contains(' '))
        });
        let opening = format!("typedef enum {} {{", alias.unwrap_or(enumeration));
        let body = self.0.split_once(&opening).and_then(|(_, rest)| rest.split_once('}'));
        let body = body.unwrap_or_else(|| panic!("{enumeration} is no enumeration")).0;
        let values = body.split(',').filter_map(|entry| entry.split_once(" = "));
        let (name, highest) =
            values.map(|(name, value)| (name, value.parse::<i64>().unwrap())).max_by_key(|it| it.1).unwrap();
        let count = ["_LAST", "_END", "_NUMBER"].iter().any(|end| name.ends_with(end)).then_some(highest);
        let values = [-1, highest + 1, i32::MAX.into(), i32::MIN.into()];
        count.into_iter().chain(values).map(|value| value.to_string()).collect()
    }
}

/// A parameter's type and name.
pub fn split(parameter: &str) -> (String, &str) {
    if let Some((returns, rest)) = parameter.split_once("(*") {
        let (name, parameters) = rest.split_once(')').unwrap();
        return (format!("{returns}(*){parameters}"), name);
    }
    let (ty, name) = parameter.split_at(parameter.rfind([' ', '*']).unwrap() + 1);
    (ty.trim().to_owned(), name)
}
