//! The small pieces of HTML that the page's sections share. Each escapes the text that it is given.

use base64::prelude::{BASE64_STANDARD, Engine};
use html_escape::encode_quoted_attribute as escape;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use ringleader_charts::Picture;

use super::table::Column;
use crate::analysis::Verdict;

pub const ESCAPED_IN_LINKS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
/// At this scale a picture's letters are as large as the page's.
const PIXELS_IN_A_UNIT: f64 = 1.2;

pub fn badge(verdict: Verdict) -> String {
    format!("<b class=\"{verdict}\">{verdict}</b>")
}

/// A link to a file beside the page.
pub fn file_link(file: &str) -> String {
    format!("<a href=\"{}\">{}</a>", utf8_percent_encode(file, ESCAPED_IN_LINKS), escape(file))
}

/// A picture that the page itself holds.
pub fn image(description: &str, picture: &Picture) -> String {
    let width = (picture.width() * PIXELS_IN_A_UNIT).round();
    let data = BASE64_STANDARD.encode(picture.svg());
    format!(
        "<img alt=\"{}\" width=\"{width}\" src=\"data:image/svg+xml;base64,{data}\">",
        escape(description)
    )
}

/// The same with a `caption`, and with a PDF that can be saved from the page alone, as `name`.
pub fn figure(name: &str, description: &str, picture: &Picture, caption: &str) -> String {
    format!(
        "<figure>{image}\n<figcaption>{caption} <a download=\"{name}.pdf\" href=\"data:application/pdf;base64,{pdf}\">Save {name}.pdf</a></figcaption></figure>\n",
        image = image(description, picture),
        caption = escape(caption),
        name = escape(name),
        pdf = BASE64_STANDARD.encode(picture.pdf()),
    )
}

/// A table that scrolls within the page. Its first column labels the rows, and stays in view.
pub fn table(columns: &[Column]) -> String {
    let class = |column: &Column| if column.is_numeric { " class=\"number\"" } else { "" };
    let mut html = "<div class=\"scroll\" tabindex=\"0\"><table>\n<thead><tr>".to_owned();
    for column in columns {
        html += &format!("<th{}>{}</th>", class(column), escape(&column.name));
    }
    html += "</tr></thead>\n";
    for (row, label) in columns[0].values.iter().enumerate() {
        html += &format!("<tr><th scope=\"row\"{}>{}</th>", class(&columns[0]), escape(label));
        for column in &columns[1..] {
            html += &format!("<td{}>{}</td>", class(column), escape(&column.values[row]));
        }
        html += "</tr>\n";
    }
    html + "</table></div>\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_name_cannot_become_markup_or_an_address() {
        assert_eq!(file_link("a:<\"#.csv"), "<a href=\"a%3A%3C%22%23.csv\">a:&lt;&quot;#.csv</a>");
    }
}
