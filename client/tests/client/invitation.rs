use fogbound::Invitation;

use crate::journal::invitation;

#[test]
fn it_survives_what_messages_do_to_it() {
    let text = invitation().to_string();
    let (head, tail) = text.split_at(72);
    for sent in
        [format!(" {text}\n"), format!("`{text}`."), format!("\u{201c}{head}\r\n> {tail}\u{201d}")]
    {
        assert_eq!(sent.parse::<Invitation>().unwrap(), invitation());
    }
}

#[test]
fn any_slip_is_caught() {
    let text = invitation().to_string();
    for at in 0..text.len() {
        let other = if &text[at..=at] == "x" { "y" } else { "x" };
        for slip in [text[..at].to_owned(), [&text[..at], other, &text[at + 1..]].concat()] {
            assert!(slip.parse::<Invitation>().is_err(), "{slip}");
        }
    }
    for (text, cause) in [("fog2abc".to_owned(), "upgrade"), (text.repeat(1000), "over 4000")] {
        assert!(text.parse::<Invitation>().unwrap_err().to_string().contains(cause));
    }
}
