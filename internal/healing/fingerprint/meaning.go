package fingerprint

import (
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/lazy"
)

// The tables here are applied when words are compared, never when they are stored, so they may grow.

var (
	// Fillers change no meaning, in a name or in an icon's class.
	fillers = setOf("a an the your my please enter here now to of for o alt icon")

	// Each group of synonyms means one thing on a control.
	synonyms = synonymTable(
		"login signin logon", "logout signout logoff", "signup register", "delete remove trash destroy del bin",
		"previous prev ‹ ←", "next › →", "forgot forgotten lost", "refresh reload sync", "setting preference cog gear", "close × ✕ ✖ dismiss xmark",
		"search magnifier magnifying", "edit pencil pen", "image picture photo", "email mail envelope", "phone telephone tel",
		"add + plus", "minus −", "menu hamburger burger", "notification bell", "print printer", "cart basket bag trolley", "postcode zipcode",
	)

	// Qualifiers turn an action into another one when a name gains or loses them.
	qualifiers = union(negations, widening, setOf("other only as and with new old current confirm repeat retype again "+
		"later draft copy first last next previous more less left right up down another second secondary additional alternative backup background empty slash"))

	// These words make an action apply to more than was asked.
	widening = setOf("all every everything selected permanently forever alle alles tout tous todo todos все всё 全 الكل 모두 전체")

	// Padding are words that make a name longer without changing what it means.
	padding = setOf("address change field button click show toggle go « » ▾ ▼")

	// These words are in the classes of a whole icon set.
	iconStyles = setOf("outline outlined fill filled solid regular light rounded fw lg sm svg inline single keyboard button btn label " +
		"alternate sharp round thin simple empty circle ios mdi format type")
	// Icon sets name a picture after what it shows or after what it stands for.
	iconSynonyms = synonymTable(
		"save floppy", "home house", "filter funnel", "help question", "link chain", "arrow caret chevron angle",
		"edit write", "user person account profile avatar", "close cross times", "menu bars", "check tick done checkmark", "eye visibility",
		"comment chat bubble", "more ellipsis dots kebab", "copy clone duplicate", "attachment attach paperclip", "emoji smile happy emoticon emotion",
		"quote blockquote", "heading header", "video film movie", "dashboard tachometer speedometer gauge", "strikethrough strike",
	)

	// A name that only says what it is about may gain a verb that leads there, as in "Insert table", and a name
	// that says no action, or only a direction, may gain the kind of thing that it opens, as in "Next page".
	leadingVerbs = setOf("open view insert manage verwalten anzeigen öffnen afficher gérer ouvrir mostrar ver abrir")
	screenAreas  = union(dialogWords, setOf("page window panel menu tab"))
	dialogWords  = setOf("dialog modal popup")
	directions   = setOf("next previous first last back forward")

	// fieldWords only say that something is a field.
	fieldWords = setOf("input box field choose select")

	// editorWords are in the names that rich-text editors give themselves.
	editorWords = setOf("editor editing editable rich")

	// An id made of these words may be that of any control.
	genericWords = setOf("main primary secondary default btn button action cta link item control input field value text")

	// These words end or undo something, and any word added to them may name another thing: "Cancel" is not "Cancel order".
	destructive = setOf("delete cancel close reset clear discard revoke stop end leave disable deactivate archive " +
		"löschen entfernen abbrechen schließen supprimer annuler fermer eliminar borrar excluir cancelar cerrar fechar удалить отменить закрыть 删 削 消").meaning()

	// These words add nothing to a command in a data attribute, such as "insertTable" or "group-image".
	commandFillers = union(digits, leadingVerbs, padding, setOf("group root"))

	// Icons for these jobs say all that there is to say, in their column, their window or their editor.
	tableTools  = setOf("sort filter")
	windowTools = setOf("close maximize minimize fullscreen")
	formatting  = setOf("bold italic underline strikethrough subscript superscript")

	// These words have an opposite, but in a class they mostly say where or how something is drawn.
	positions = setOf("left right up down top bottom in out on off min max start end block")

	// These classes come and go while a page is used.
	stateWords = setOf("is has active selected current focus focused hover open show collapsed checked disabled odd even first last")

	negations = setOf("not no never dont don cannot without nicht kein keine ne pas non sin não nie не нет без لا عدم 不 勿 非 未 안")

	// Prefixes that turn a word into its opposite, as in unsubscribe.
	negatingPrefixes = strings.Fields("un de dis in non des dé dés ab ent не от раз рас де")

	// Phrases that do so in any position.
	negatingPhrases = []string{"取消", "解除", "しない", "せず", "취소", "해제", "إلغاء", "отменить"}

	// In each line, the words before the bar oppose those after it.
	opposites = oppositeTable(
		"next forward newer » › > → right | previous prev back older « ‹ < ← left",
		"first | last", "next | last", "previous prev | first", "up ↑ | down ↓", "top | bottom",
		"save submit confirm ok apply send continue yes keep accept agree approve allow pay publish | "+
			"cancel discard delete remove trash destroy reset clear no reject decline deny refuse block abort",
		"add create new plus + insert edit view open download restore copy duplicate | delete remove trash destroy minus −",
		"login signin logon | logout signout logoff", "login signin logon logout signout | signup register",
		"open show expand more maximize | close hide collapse less minimize",
		"enable on start resume play activate | disable off stop pause deactivate",
		"in | out", "checkin | checkout", "import upload | export download", "buy | sell", "deposit credit | withdraw debit",
		"increase increment | decrease decrement", "undo | redo", "indent | outdent", "include | exclude",
		"ascending asc | descending desc", "min minimum | max maximum", "start from | end until", "public | private",
		"upgrade | downgrade", "join | leave", "old current | new", "billing | shipping", "reply | forward",
		"weiter nächste | zurück vorherige", "speichern bestätigen | löschen abbrechen verwerfen", "anmelden | abmelden",
		"suivant | précédent retour", "enregistrer valider | supprimer annuler",
		"siguiente próximo | anterior", "guardar salvar aceptar | eliminar borrar excluir cancelar rechazar",
		"далее вперёд вперед следующая | назад предыдущая", "сохранить добавить да принять | удалить отмена нет отклонить",
		"войти | выйти", "подписаться | отписаться", "включить | выключить отключить",
		"التالي | السابق", "حفظ إضافة قبول نعم | حذف إلغاء رفض", "دخول الدخول | خروج الخروج",
		"保存 添加 追加 确定 确认 提交 | 删除 刪除 削除 取消 キャンセル", "下一 次へ 次の | 上一 前へ 前の 戻る",
		"登录 ログイン | 退出 登出 ログアウト", "다음 | 이전", "저장 확인 | 삭제 취소",
	)
)

func synonymTable(groups ...string) map[string]string {
	table := map[string]string{}
	for _, group := range groups {
		words := split(group)
		for _, word := range words {
			table[hash(word)] = hash(words[0])
		}
	}
	return table
}

func oppositeTable(lines ...string) [][2][]string {
	table := make([][2][]string, len(lines))
	for i, line := range lines {
		left, right, _ := strings.Cut(line, "|")
		for side, words := range []string{left, right} {
			for word := range strings.FieldsSeq(words) {
				table[i][side] = append(table[i][side], phrase(word))
			}
		}
	}
	return table
}

// meaning drops fillers and gives synonyms one spelling. A name made of fillers alone stays as it is.
func (s set) meaning() set {
	words := s.minus(fillers)
	if len(words) == 0 {
		return s
	}
	if words.equals(createAccount) {
		return setOf("signup")
	}
	return words.respelled(synonyms)
}

var createAccount = setOf("create account")

func (s set) respelled(table map[string]string) set {
	words := slices.Clone(s)
	for i, word := range words {
		if common, ok := table[word]; ok {
			words[i] = common
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// iconMeaning is the meaning of an icon's words. A single arrow to the left or right stands for Previous or Next.
func (s set) iconMeaning() set {
	if len(s) == 0 {
		return nil
	}
	words := s.meaning().respelled(iconSynonyms)
	if plain := words.minus(iconStyles); len(plain) > 0 {
		words = plain
	}
	for _, way := range arrowMeanings {
		if words.equals(way[0]) {
			return way[1]
		}
	}
	return words
}

var arrowMeanings = [][2]set{{setOf("arrow left"), setOf("previous")}, {setOf("arrow right"), setOf("next")}}

// aside is a question's number, a count or a shortcut, as in "2. Name", "Inbox (3)" and "Bold (Ctrl+B)".
var aside = lazy.Regexp(`(?i)^\d\d?[.)]\s|\s*[(\[](\d+\+?|(ctrl|cmd|alt|shift|⌘)[^)\]]*)[)\]]|\s(ctrl|cmd|alt)\s?\+\S+`)

// bareName is a name without asides. Lock files hold hashes of its results, so it must not change.
func bareName(name string) string { return aside().ReplaceAllString(name, "") }

// decoration is a keyboard shortcut or a required mark in the forms that aside does not know, or the two verbs of a toggle.
var decoration = lazy.Regexp(`(?i)\s*[(\[]?((\b(ctrl|strg|cmd|command|alt|option|shift|meta)\s?[+-]\s?|[⌘⌥⇧⌃]\s?\+?\s?)+[^\s)\]]+)[)\]]?` +
	`|^(insert|add|show|expand)/(remove|edit|hide|collapse)\s|\s(keyboard )?shortcut:?|<br ?/?>|\s*[(\[](esc|enter|del|backspace|⌫|f\d\d?|\d+ (new|unread|items?))[)\]]` +
	`|[\s,*(\[]+(required|optional|mandatory|pflichtfeld|erforderlich|obligatoire|facultatif|obligatorio|obrigatório|opcional)( field)?[)\]]?[\s:*]*$`)

// coreName is bareName without decoration.
func coreName(name string) string {
	name = bareName(name)
	if core := decoration().ReplaceAllString(name, ""); strings.TrimSpace(core) != "" {
		return core
	}
	return name
}

// phrase spells text so that strings.Contains finds whole words only.
func phrase(text string) string { return " " + strings.Join(split(coreName(text)), " ") + " " }

// opposed reports whether two names ask for opposite things.
func opposed(a, b string) bool {
	a, b = phrase(a), phrase(b)
	return a != b && (negates(a, b) || negates(b, a) || slices.ContainsFunc(opposites, func(pair [2][]string) bool {
		return saysOnly(a, b, pair[0]) && saysOnly(b, a, pair[1]) || saysOnly(a, b, pair[1]) && saysOnly(b, a, pair[0])
	}))
}

// saysOnly reports whether a has one of the words, and b has none.
func saysOnly(a, b string, words []string) bool { return saysAny(a, words) && !saysAny(b, words) }

func saysAny(text string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

// negates reports whether a is b with a "not" or an "un-".
func negates(a, b string) bool {
	return prefixNegates(a, b) || isNegative(a) && !isNegative(b) && setOf(a).shared(setOf(b).minus(fillers)) > 0
}

func prefixNegates(a, b string) bool {
	wordsA, wordsB := strings.Fields(a), strings.Fields(b)
	for _, word := range wordsB {
		for _, prefix := range negatingPrefixes {
			if len(word) > 2 && slices.Contains(wordsA, prefix+word) && !slices.Contains(wordsB, prefix+word) && !slices.Contains(wordsA, word) {
				return true
			}
		}
	}
	return false
}

func isNegative(text string) bool {
	return setOf(text).shared(negations) > 0 || strings.Contains(text, "n t ") ||
		slices.ContainsFunc(negatingPhrases, func(words string) bool { return strings.Contains(text, phrase(words)) })
}

// widened reports whether one name is the other with an "all".
func widened(a, b string) bool {
	inA, inB := setOf(a).meaning(), setOf(b).meaning()
	return inA.shared(inB) > 0 && (inA.shared(widening) > 0) != (inB.shared(widening) > 0)
}

// otherNumbers reports whether both names have numbers, and each has one that the other lacks.
func otherNumbers(a, b string) bool {
	inA, inB := numbersOf(a), numbersOf(b)
	return len(inA.minus(inB)) > 0 && len(inB.minus(inA)) > 0
}

func numbersOf(text string) set {
	return setOf(slices.DeleteFunc(split(coreName(text)), func(word string) bool { return !isNumber(word) })...)
}

// commonWords name controls on any page, so they say little about which control is meant.
var commonWords = union(actions, setOf("search filter name email password message title text type select choose go home "+
	"help menu detail info link comment date value action option setting subject description").meaning())

// actions are the words that have an opposite: those that say what a control does.
var actions = func() set {
	var words set
	for _, pair := range opposites {
		words = union(words, setOf(slices.Concat(pair[0], pair[1])...))
	}
	return union(words, words.meaning())
}()
