//! Invitations as text.

use fogbound::{Invitation, InvitationError};

use crate::support::invitation;

#[test]
fn an_invitation_survives_the_quotes_and_line_breaks_of_a_message() {
    let text = invitation().to_string();
    let (head, tail) = text.split_at(72);
    for sent in
        [format!(" {text}\n"), format!("`{text}`."), format!("\u{201c}{head}\r\n> {tail}\u{201d}")]
    {
        assert_eq!(sent.parse::<Invitation>().unwrap(), invitation());
    }
}

#[test]
fn a_cut_or_mistyped_invitation_is_refused() {
    let text = invitation().to_string();
    for at in 0..text.len() {
        let other = if &text[at..=at] == "x" { "y" } else { "x" };
        for slip in [text[..at].to_owned(), [&text[..at], other, &text[at + 1..]].concat()] {
            assert!(slip.parse::<Invitation>().is_err(), "{slip}");
        }
    }
    assert_eq!("fog1abc".parse::<Invitation>(), Err(InvitationError::EarlierFormat));
    assert_eq!("fog3abc".parse::<Invitation>(), Err(InvitationError::NewerFormat));
    assert_eq!(text.repeat(1000).parse::<Invitation>(), Err(InvitationError::TooLong));
    assert!(InvitationError::TooLong.to_string().contains("over 6000"));
}
