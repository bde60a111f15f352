package importer

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rpa/rpa/internal/base/lazy"
	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/internal/tools/flowfile"
)

// Neither format records a field's type, so a password is known by the words in its field's name and selectors.
var (
	passwordWords = lazy.Regexp(`passw|pswd|pwd|pass ?(phrase|code)|(user|new|old|login|txt)pass\b|api ?key|kennwort|mot de passe|contrase|senha|wachtwoord|hasło|lösenord|` +
		`пароль|密码|密碼|パスワード|비밀번호|\b(pass|pw|psw|mdp|pin|secret|token|otp|cvv|cvc)\b`)
	wordStart = lazy.Regexp(`(\p{Ll})(\p{Lu})`)
	notLetter = lazy.Regexp(`\PL+`)
)

// words writes userPass_2 as "user pass ".
func words(text string) string {
	return strings.ToLower(notLetter().ReplaceAllString(wordStart().ReplaceAllString(text, "$1 $2"), " "))
}

func namesPassword(text string) bool { return passwordWords().MatchString(words(text)) }

// addPassword makes a value a secret. One that may well be an ordinary word or number, such as admin, is not
// looked for inside other text, which would then change with the secret.
func (p *project) addPassword(value string) {
	length, hasLetter := utf8.RuneCountInString(value), strings.ContainsFunc(value, unicode.IsLetter)
	isMixed := hasLetter && strings.ContainsFunc(value, func(c rune) bool { return !unicode.IsLetter(c) })
	if length >= 12 || length >= 6 && isMixed {
		p.secrets.Add(value)
	} else {
		p.secrets.Name(value)
	}
}

// literal is the template for a text, with secrets in place of its passwords. One that is encoded stays, for add to refuse.
func (p *project) literal(text string) string {
	written := p.secrets.Literal(text)
	if strings.Count(written, secret.Mask) > strings.Count(text, secret.Mask) {
		return flowfile.Literal(text)
	}
	return written
}

func (p *project) showsPassword(yaml string) bool {
	return len(p.secrets.Redactor.Spans(yaml)) > 0 || len(p.secrets.Redactor.Spans(strings.ReplaceAll(yaml, "''", "'"))) > 0
}
