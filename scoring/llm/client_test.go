package llm_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/assay/assay/scoring/llm"
	"github.com/assay/assay/scoring/llm/llmtest"
)

const valid = `{"answer": 42}`

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func newAccount(t *testing.T) llm.Account {
	return llm.Account{Cache: llm.Folder{Path: t.TempDir(), Warn: func(err error) { t.Error(err) }}, Ledger: &llm.Tally{}, Cap: llm.DefaultTokenCap}
}

func question(material string) llm.Question {
	return llm.Question{
		Instructions: "Reply in JSON.", Material: material, Schema: llm.Schema{Name: "answer", JSON: []byte(`{"type":"object"}`)},
		Accept: func(object []byte) error {
			if string(object) != valid {
				return errors.New("the answer is wrong")
			}
			return nil
		},
	}
}

type answer func(http.ResponseWriter, llmtest.Request)

func says(content string) answer {
	return func(w http.ResponseWriter, _ llmtest.Request) { llmtest.Say(w, content) }
}

func raw(status int, body string) answer {
	return func(w http.ResponseWriter, _ llmtest.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func choice(finish, message string) answer {
	return raw(http.StatusOK, fmt.Sprintf(`{"choices": [{"finish_reason": %q, "message": %s}]}`, finish, message))
}

// refusing turns down any request that has one of the words.
func refusing(body string, words ...string) answer {
	return func(w http.ResponseWriter, r llmtest.Request) {
		for _, word := range words {
			if strings.Contains(r.Body, word) {
				raw(http.StatusBadRequest, body)(w, r)
				return
			}
		}
		llmtest.Say(w, valid)
	}
}

func TestServerQuirks(t *testing.T) {
	t.Setenv("QUIRKS_KEY", "hunter2-key")
	for name, test := range map[string]struct {
		// answers are given in turn, and the last of them ever after.
		answers  []answer
		adjust   func(*llm.Model)
		requests int
		failure  string
	}{
		"reasoning model":     {answers: []answer{refusing("unsupported", "max_tokens", "max_completion_tokens", "temperature")}, requests: 1},
		"only strict schemas": {answers: []answer{refusing("no", "json_object", `"strict":false`)}, requests: 1},
		"no schemas":          {answers: []answer{refusing(`{"error": {"message": "unknown variant", "param": "response_format"}}`, "json_schema")}, requests: 2},
		"no format at all":    {answers: []answer{refusing(`{"error": "response_format is not supported"}`, "response_format")}, requests: 3},
		"the older limit": {
			answers: []answer{refusing(`{"detail": "extra field max_completion_tokens"}`, "max_completion_tokens")},
			adjust:  func(m *llm.Model) { m.MaxOutputTokens = 500 }, requests: 2,
		},
		"code fence":     {answers: []answer{says("Here {you} go:\n```json\n" + valid + "\n```\nOr {}.")}, requests: 1},
		"thinking aloud": {answers: []answer{says(`<think>Perhaps {"answer": 41, "sure": false}.</think>` + valid)}, requests: 1},
		"as a tool call": {answers: []answer{choice("stop", fmt.Sprintf(`{"content": null, "tool_calls": [{"type": "function", "function": {"arguments": %q}}]}`, valid))}, requests: 1},
		"repaired":       {answers: []answer{says("I like it."), says(valid)}, requests: 2},
		"rate limit":     {answers: []answer{raw(429, `{}`), raw(503, "<html>"), says(valid)}, requests: 3},

		"unprocessable":      {answers: []answer{raw(422, "no grammar"), says(valid)}, requests: 2},
		"the longest object": {answers: []answer{says(`{"a": 1} {"b"} ` + valid)}, requests: 1},

		"no object":         {answers: []answer{says("No.")}, requests: 2, failure: "repair: it holds no JSON object"},
		"filtered":          {answers: []answer{choice("content_filter", `{}`)}, requests: 1, failure: "the server's content filter stopped the reply"},
		"no cause":          {answers: []answer{raw(400, "")}, requests: 1, failure: "the server answered 400 Bad Request: it gave no cause"},
		"a parameter":       {answers: []answer{raw(400, `{"error": {"message": "too\nhot", "param": "temperature"}}`)}, requests: 1, failure: "Request: temperature: too hot"},
		"a long cause":      {answers: []answer{raw(404, strings.Repeat("x", 999))}, requests: 1, failure: ": " + strings.Repeat("x", 600-len("the server answered 404 Not Found: ")) + "…"},
		"always the format": {answers: []answer{raw(400, "response_format")}, requests: 3, failure: "400 Bad Request: response_format"},
		"a limit not sent":  {answers: []answer{raw(400, "max_completion_tokens")}, requests: 1, failure: "400 Bad Request"},
		"tools not sent":    {answers: []answer{raw(400, "unsupported tools")}, requests: 1, failure: "400 Bad Request"},
		"a private context": {answers: []answer{raw(403, "context")}, requests: 1, failure: "403 Forbidden"},
		"beyond repair":     {answers: []answer{says(`{"answer": 41}`)}, requests: 2, failure: "even after a repair: the answer is wrong"},
		"broken outside":    {answers: []answer{says(`{"outer": ` + valid + `,}`)}, requests: 2, failure: "invalid character"},
		"null content":      {answers: []answer{choice("stop", `{"content": null}`)}, requests: 1, failure: "empty"},
		"refusal":           {answers: []answer{choice("stop", `{"content": null, "refusal": "I cannot."}`)}, requests: 1, failure: "refused: I cannot."},
		"cut short":         {answers: []answer{choice("length", fmt.Sprintf(`{"content": %q}`, valid))}, requests: 1, failure: "cut short"},
		"error as 200":      {answers: []answer{raw(200, `{"error": {"message": "no credit"}}`)}, requests: 1, failure: "no credit"},
		"null":              {answers: []answer{raw(200, `null`)}, requests: 1, failure: "not a chat completion"},
		"a web page":        {answers: []answer{raw(200, "<html>")}, requests: 1, failure: "check the base URL"},
		"endless 429":       {answers: []answer{raw(429, `{"error": {"message": "slow down"}}`)}, requests: 4, failure: "429 Too Many Requests: slow down"},
		"echoed key":        {answers: []answer{raw(401, "hunter2-key is wrong")}, requests: 1, failure: "[key] is wrong"},
		"small window":      {answers: []answer{raw(400, "exceeds the context size")}, requests: 1, failure: "set context_tokens"},
		"key is not set":    {adjust: func(m *llm.Model) { m.APIKeyEnv = "UNSET_KEY" }, failure: "UNSET_KEY is not set"},
		"oversized":         {answers: []answer{says(strings.Repeat("x", 9<<20))}, requests: 1, failure: "not a chat completion"},
		"never answers": {
			answers: []answer{func(_ http.ResponseWriter, r llmtest.Request) { <-r.HTTP.Context().Done() }},
			adjust:  func(m *llm.Model) { m.Timeout = 300 * time.Millisecond }, requests: -1, failure: "timed out",
		},
	} {
		t.Run(name, func(t *testing.T) {
			var server *llmtest.Server
			server = llmtest.Start(t, func(w http.ResponseWriter, r llmtest.Request) {
				test.answers[min(len(server.Requests()), len(test.answers))-1](w, r)
			})
			model := server.Config("ann").Models[0]
			model.APIKeyEnv = "QUIRKS_KEY"
			if test.adjust != nil {
				test.adjust(&model)
			}
			_, err := llm.NewClient(model).Ask(t.Context(), newAccount(t), question("code"))
			if failure, _ := errors.AsType[*llm.FailureError](err); (err == nil) != (test.failure == "") || err != nil && (failure == nil || !strings.Contains(failure.Message, test.failure)) {
				t.Errorf("got %v, want the failure %q", err, test.failure)
			}
			if got := len(server.Requests()); test.requests >= 0 && got != test.requests {
				t.Errorf("%d requests, want %d", got, test.requests)
			}
		})
	}
}

func TestAQuestionIsPaidForOnce(t *testing.T) {
	server := llmtest.Start(t, says(valid))
	config, account := server.Config("ann", "bob"), newAccount(t)
	config.Models[1].Model = config.Models[0].Model
	ann := llm.NewClient(config.Models[0])
	ask := func(c *llm.Client, material string) int {
		tokens, err := c.Ask(t.Context(), account, question(material))
		if err != nil {
			t.Error(err)
		}
		return tokens
	}
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() { ask(ann, "code") })
	}
	all.Wait()
	if got := len(server.Requests()); got != 1 {
		t.Errorf("eight askers at once made %d requests", got)
	}
	got := [3]int{ask(llm.NewClient(config.Models[0]), "code"), ask(ann, "other code"), ask(llm.NewClient(config.Models[1]), "code")}
	if want := [3]int{0, llmtest.Tokens, llmtest.Tokens}; got != want {
		t.Errorf("the same question, another question and another reviewer cost %v, want %v", got, want)
	}
}

func TestCapIsHeldBeforeARequestIsSent(t *testing.T) {
	server := llmtest.Start(t, says(valid))
	client, account := llm.NewClient(server.Config("ann").Models[0]), newAccount(t)
	account.Cap = client.ReplyTokens() + 2*llmtest.Tokens
	for i, fits := range []bool{true, true, false} {
		if _, err := client.Ask(t.Context(), account, question(fmt.Sprint(i))); errors.Is(err, llm.ErrCap) == fits {
			t.Errorf("question %d: %v", i, err)
		}
	}
	if got := len(server.Requests()); got != 2 {
		t.Errorf("%d requests, want 2", got)
	}
}

// sent returns a request's members, but for its messages.
func sent(t *testing.T, r llmtest.Request) (members map[string]any) {
	t.Helper()
	if err := json.Unmarshal([]byte(r.Body), &members); err != nil {
		t.Fatal(err)
	}
	delete(members, "messages")
	return members
}

func said(r llmtest.Request) (messages []string) {
	for _, m := range r.Messages {
		messages = append(messages, m.Role+": "+m.Content)
	}
	return messages
}

func TestAClientLearnsWhatItsServerTakes(t *testing.T) {
	server := llmtest.Start(t, refusing("max_completion_tokens, response_format", "max_completion_tokens", "json_schema"))
	model := server.Config("ann").Models[0]
	model.MaxOutputTokens, model.Temperature = 1, new(0.0)
	client := llm.NewClient(model)
	for _, material := range []string{"code", "more code"} {
		if _, err := client.Ask(t.Context(), newAccount(t), question(material)); err != nil {
			t.Fatal(err)
		}
	}
	type object = map[string]any
	requests := server.Requests()
	equal(t, sent(t, requests[0]), object{"model": "ann-model", "temperature": 0.0, "max_completion_tokens": 1.0, "response_format": object{
		"type": "json_schema", "json_schema": object{"name": "answer", "strict": true, "schema": object{"type": "object"}},
	}})
	equal(t, sent(t, requests[3]), object{"model": "ann-model", "temperature": 0.0, "max_tokens": 1.0, "response_format": object{"type": "json_object"}})
	equal(t, []any{len(requests), said(requests[3])}, []any{4, []string{"system: Reply in JSON.", "user: more code"}})
}

func TestARepairShowsTheReplyAndItsFault(t *testing.T) {
	server := llmtest.Start(t, says(`{"answer": 41}`+strings.Repeat("x", 9999)))
	model := server.Config("ann").Models[0]
	model.ContextTokens = 2048
	tokens, _ := llm.NewClient(model).Ask(t.Context(), newAccount(t), question("code"))
	const complaint = "That reply cannot be used: the answer is wrong. Send the whole JSON object again, corrected, and nothing else."
	// A repair has an eighth of the window.
	shown := (`{"answer": 41}` + strings.Repeat("x", 999))[:llm.Bytes(256)-len(complaint)] + "…"
	equal(t, []any{said(server.Requests()[1])[2:], tokens}, []any{[]string{"assistant: " + shown, "user: " + complaint}, 2 * llmtest.Tokens})
}

func TestTheLedgerIsChargedWhatAReplyCost(t *testing.T) {
	reply := func(usage string) answer {
		return raw(http.StatusOK, fmt.Sprintf(`{"choices": [{"message": {"content": %q}}], "usage": {%s}}`, valid, usage))
	}
	for want, answer := range map[int]answer{
		7: reply(`"total_tokens": 7`), 5: reply(`"prompt_tokens": 2, "completion_tokens": 3`), 0: raw(http.StatusForbidden, ""),
		llm.Estimate(len("Reply in JSON." + "code" + valid)): reply(`"total_tokens": -9`),
	} {
		account := newAccount(t)
		tokens, _ := llm.NewClient(llmtest.Start(t, answer).Config("ann").Models[0]).Ask(t.Context(), account, question("code"))
		over, _ := account.Ledger.Spend(t.Context(), 1, want)
		within, _ := account.Ledger.Spend(t.Context(), 0, want)
		equal(t, []any{tokens, over, within}, []any{want, false, true})
	}
	equal(t, llm.CapReached(9).Error(), "token cap: the limit of 9 tokens for one submission leaves no room for this; token_cap raises it")
}

// broken is a cache and a ledger that fail.
type broken struct{}

func (broken) Reply(context.Context, string) ([]byte, error) { return nil, io.ErrClosedPipe }
func (broken) Keep(context.Context, string, []byte) error    { return io.ErrClosedPipe }
func (broken) Spend(context.Context, int, int) (bool, error) { return false, io.ErrClosedPipe }

func TestAssaysOwnFaultsAreNotTheModels(t *testing.T) {
	server := llmtest.Start(t, says(valid))
	client := llm.NewClient(server.Config("ann").Models[0])
	noCache, noLedger := newAccount(t), newAccount(t)
	noCache.Cache, noLedger.Ledger = broken{}, broken{}
	for _, account := range []llm.Account{noCache, noLedger} {
		if _, err := client.Ask(t.Context(), account, question("code")); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("got %v", err)
		}
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := client.Ask(ended, newAccount(t), question("code")); !errors.Is(err, context.Canceled) || len(server.Requests()) > 0 {
		t.Errorf("got %v after %d requests", err, len(server.Requests()))
	}
}

func TestAReplyThatCannotBeKeptIsStillUsed(t *testing.T) {
	client, account, warnings := llm.NewClient(llmtest.Start(t, says(valid)).Config("ann").Models[0]), newAccount(t), 0
	account.Cache = llm.Folder{Warn: func(error) { warnings++ }}
	tokens, err := client.Ask(t.Context(), account, question("code"))
	equal(t, []any{tokens, err, warnings}, []any{llmtest.Tokens, nil, 1})
}
