package llm_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/assay/assay/scoring/llm"
	"github.com/assay/assay/scoring/llm/llmtest"
)

var lookup = []llm.Tool{{Name: "look", Description: "Looks a word up.", Parameters: map[string]any{"type": "object"}}}

func converse(t *testing.T, contextTokens int, answer answer) (*llm.Conversation, *llmtest.Server) {
	server := llmtest.Start(t, answer)
	model := server.Config("ann").Models[0]
	model.ContextTokens = contextTokens
	return llm.NewClient(model).Converse("The instructions.", "The task.", lookup), server
}

func TestCallsAreReadHoweverTheyCome(t *testing.T) {
	const call = `look{"word":"a"}`
	for name, c := range map[string]struct {
		answer answer
		want   string
		// echoed is in the next request.
		echoed string
	}{
		"a stop with calls":       {choice("stop", `{"content":null,"tool_calls":[{"id":"x7","function":{"name":"look","arguments":"{\"word\":\"a\"}"}}]}`), call, `"tool_call_id":"x7"`},
		"an object, and no id":    {choice("tool_calls", `{"tool_calls":[{"function":{"name":"look","arguments":{"word":"a"}}}]}`), call, `"tool_call_id":"call00001"`},
		"no arguments":            {choice("tool_calls", `{"tool_calls":[{"id":"1","function":{"name":"look","arguments":""}}]}`), "look{}", `"arguments":"{}"`},
		"broken arguments":        {choice("tool_calls", `{"tool_calls":[{"id":"1","function":{"name":"look","arguments":"{oops"}}]}`), "look{oops", `"arguments":"{}"`},
		"reasoning and signature": {choice("tool_calls", `{"reasoning_content":"hm","tool_calls":[{"id":"1","extra_content":{"s":1},"function":{"name":"look","arguments":"{\"word\":\"a\"}"}}]}`), call, `"reasoning_content":"hm","role":"assistant","tool_calls":[{"extra_content":{"s":1}`},
		"between tags":            {says(`<tool_call>{"name":"look","arguments":{"word":"a"}}</tool_call>`), call, `"role":"tool"`},
		"fenced, two of them":     {says("Sure.\n```json\n[{\"name\":\"look\",\"parameters\":{\"word\":\"a\"}},{\"name\":\"look\"}]\n```"), call + "look{}", `"tool_call_id":"call00002"`},
		"only thought of":         {says(`<think>{"name":"look","arguments":{}}</think>No.`), "", `"No."`},
		"other JSON":              {says(`The file has {"name":"left-pad"}.`), "", "left-pad"},
		"cut short":               {choice("length", `{"tool_calls":[{"id":"1","function":{"name":"look","arguments":"{}"}}]}`), "cut", "(nothing)"},
		"null":                    {choice("tool_calls", `{"content":null}`), "", "(nothing)"},
	} {
		t.Run(name, func(t *testing.T) {
			talk, server := converse(t, 4096, c.answer)
			reply, tokens, err := talk.Next(t.Context(), newAccount(t))
			seen := []string{map[bool]string{true: "cut"}[reply.Cut]}
			talk.Tell("Go on.")
			for i, call := range reply.Calls {
				seen = append(seen, call.Name+call.Arguments)
				talk.Answer(i, "found")
			}
			if got := strings.Join(seen, ""); err != nil || got != c.want || tokens == 0 {
				t.Fatalf("got %q for %d tokens, %v; want %q", got, tokens, err, c.want)
			}
			if _, _, err := talk.Next(t.Context(), newAccount(t)); err != nil {
				t.Fatal(err)
			}
			if body := server.Requests()[1].Body; !strings.Contains(body, c.echoed) || strings.Contains(body, "response_format") || strings.Contains(body, "tool_choice") {
				t.Errorf("the next request lacks %s, or has more than is needed: %s", c.echoed, body)
			}
		})
	}
}

func TestAServerWithoutToolsGetsThemAsText(t *testing.T) {
	for _, cause := range []string{"gemma:2b does not support tools", `\"auto\" tool choice requires --enable-auto-tool-choice`, "tools param requires --jinja flag"} {
		talk, server := converse(t, 4096, func(w http.ResponseWriter, r llmtest.Request) {
			if len(r.Tools) > 0 {
				raw(http.StatusBadRequest, `{"error":{"message":"`+cause+`"}}`)(w, r)
				return
			}
			llmtest.Say(w, `{"name": "look", "arguments": {}}`)
		})
		for range 2 {
			if reply, _, err := talk.Next(t.Context(), newAccount(t)); err != nil || len(reply.Calls) != 1 {
				t.Fatalf("%s: got %+v, %v", cause, reply, err)
			}
			talk.Answer(0, "found")
		}
		requests := server.Requests()
		if last := requests[len(requests)-1]; len(requests) != 3 || !strings.Contains(last.Prompt(), "Looks a word up.") || last.Messages[3].Role != "user" || last.Messages[3].Content != "Result of look:\nfound" {
			t.Errorf("%s: %d requests, the last %s", cause, len(requests), last.Body)
		}
	}
}

func TestToolsThatAServerDropsAreDescribed(t *testing.T) {
	talk, server := converse(t, 4096, func(w http.ResponseWriter, r llmtest.Request) {
		llmtest.Say(w, map[bool]string{false: "Hello.", true: `{"name": "look"}`}[strings.Contains(r.Prompt(), "Looks a word up.")])
	})
	for want := range 3 {
		reply, _, err := talk.Next(t.Context(), newAccount(t))
		if err != nil || len(reply.Calls) != min(want, 1) {
			t.Fatalf("reply %d: got %+v, %v", want+1, reply, err)
		}
	}
	if last := server.Requests()[2]; len(last.Tools) > 0 {
		t.Errorf("it went on with tools: %s", last.Body)
	}
}

func TestAConversationStaysInItsWindow(t *testing.T) {
	talk, server := converse(t, 2048, func(w http.ResponseWriter, _ llmtest.Request) { llmtest.Use(w, llmtest.Call{Tool: "look"}) })
	for i := range 20 {
		if _, _, err := talk.Next(t.Context(), newAccount(t)); err != nil {
			t.Fatal(err)
		}
		talk.Answer(0, fmt.Sprint("result ", i, strings.Repeat(" word", 100*i)))
	}
	for i, r := range server.Requests()[1:] {
		if prompt := r.Prompt(); len(prompt) > llm.Bytes(1536) || !strings.HasPrefix(prompt, "The instructions.The task.") || !strings.Contains(prompt, fmt.Sprint("result ", i)) {
			t.Errorf("request %d has %d bytes, or lacks the task or the latest result", i+1, len(prompt))
		}
	}
	if last := server.Requests()[19].Prompt(); !strings.Contains(last, "Your first 18 replies") || !strings.HasSuffix(last, "[left out to fit the context window]") {
		t.Errorf("it does not say what was left out: %s", last)
	}
}

func TestAConversationStopsAtTheCap(t *testing.T) {
	talk, server := converse(t, 4096, says("Hello."))
	account := newAccount(t)
	account.Cap = 100
	if _, _, err := talk.Next(t.Context(), account); !errors.Is(err, llm.ErrCap) || len(server.Requests()) != 0 {
		t.Errorf("got %v after %d requests", err, len(server.Requests()))
	}
}

func next(t *testing.T, talk *llm.Conversation) llm.Reply {
	t.Helper()
	reply, _, err := talk.Next(t.Context(), newAccount(t))
	if err != nil {
		t.Fatal(err)
	}
	return reply
}

func TestAnExchangeIsSentBackAsItCame(t *testing.T) {
	const call = `{"id": "1", "type": "function", "function": {"name": "look", "arguments": "{}"}}`
	talk, server := converse(t, 4096, choice("tool_calls", `{"content": "Let me see.", "tool_calls": [`+call+","+call+`]}`))
	next(t, talk)
	talk.Answer(0, "one")
	talk.Answer(1, "two")
	next(t, talk)
	var got, want any
	if err := errors.Join(json.Unmarshal([]byte(server.Requests()[1].Body), &got), json.Unmarshal([]byte(`{
		"model": "ann-model", "tools": [{"type": "function", "function": {"name": "look", "description": "Looks a word up.", "parameters": {"type": "object"}}}],
		"messages": [
			{"role": "system", "content": "The instructions."}, {"role": "user", "content": "The task."},
			{"role": "assistant", "content": "Let me see.", "tool_calls": [`+call+","+strings.Replace(call, `"1"`, `"call00002"`, 1)+`]},
			{"role": "tool", "content": "one", "tool_call_id": "1"}, {"role": "tool", "content": "two", "tool_call_id": "call00002"}
		]}`), &want)); err != nil {
		t.Fatal(err)
	}
	equal(t, got, want)
}

func TestWithoutToolsEachSideHasOneMessageATurn(t *testing.T) {
	talk, server := converse(t, 4096, func(w http.ResponseWriter, r llmtest.Request) {
		llmtest.Say(w, map[bool]string{true: "Hello.", false: `So: {"name": "look", "arguments": "null"} {"name": "look", "arguments": {"a": 1}}`}[len(r.Messages) == 2])
	})
	next(t, talk)
	talk.Tell("Go on.")
	next(t, talk)
	talk.Answer(0, "one")
	talk.Answer(1, "two")
	next(t, talk)
	equal(t, said(server.Requests()[2]), []string{
		"system: The instructions.\n\n" + `To call a tool, reply with one JSON object for each call, as in {"name": "TOOL", "arguments": {…}}. The tools:` +
			"\n\nlook: Looks a word up.\nArguments: " + `{"type":"object"}`,
		"user: The task.", "assistant: Hello.", "user: Go on.",
		`assistant: {"name": "look", "arguments": {}}` + "\n" + `{"name": "look", "arguments": {"a": 1}}`, "user: Result of look:\none\n\nResult of look:\ntwo",
	})
}

func TestOldExchangesAreShortenedBeforeAnyIsForgotten(t *testing.T) {
	const leftOut = "[left out to fit the context window]"
	long := strings.Repeat("x", 1500)
	talk, server := converse(t, 2048, func(w http.ResponseWriter, _ llmtest.Request) {
		llmtest.Use(w, llmtest.Call{Tool: "look", Arguments: map[string]any{"word": long[:400]}})
	})
	for range 3 {
		next(t, talk)
		talk.Answer(0, long)
	}
	requests := server.Requests()
	equal(t, said(requests[1])[3], "tool: "+long)
	equal(t, said(requests[2])[1:], []string{"user: The task.", "assistant: ", "tool: " + long[:300] + "…\n" + leftOut, "assistant: ", "tool: " + long})
	equal(t, []int{strings.Count(requests[2].Body, leftOut), strings.Count(requests[2].Body, `"word`)}, []int{2, 1})

	// Of a result that is too long by itself, most of the window is kept.
	talk.Answer(0, strings.Repeat(long, 9))
	next(t, talk)
	if size := len(said(server.Requests()[3])[3]); size < llm.Bytes(1536)/2 || size > llm.Bytes(1536) {
		t.Errorf("%d bytes of it were sent", size)
	}
}

func TestARecordedConversationIsNotPaidForAgain(t *testing.T) {
	server := llmtest.Start(t, func(w http.ResponseWriter, r llmtest.Request) { llmtest.Say(w, fmt.Sprint(len(r.Messages))) })
	cache := newAccount(t).Cache
	var got []string
	for _, c := range []struct {
		name  string
		turns int
	}{{"one", 2}, {"one", 3}, {"other", 1}} {
		talk := llm.NewClient(server.Config("ann").Models[0]).Converse("", "", nil)
		talk.Record(cache, c.name)
		for range c.turns {
			reply, tokens, err := talk.Next(t.Context(), newAccount(t))
			got = append(got, fmt.Sprint(reply.Text, " ", tokens, err, len(server.Requests())))
		}
	}
	equal(t, got, []string{"2 150 <nil> 1", "4 150 <nil> 2", "2 150 <nil> 2", "4 150 <nil> 2", "6 150 <nil> 3", "2 150 <nil> 4"})

	talk, _ := converse(t, 4096, says("Hello."))
	talk.Record(broken{}, "one")
	if _, _, err := talk.Next(t.Context(), newAccount(t)); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("a broken cache gave %v", err)
	}
}

func TestARefusalEndsAConversation(t *testing.T) {
	talk, _ := converse(t, 4096, choice("stop", `{"refusal": "No."}`))
	_, _, err := talk.Next(t.Context(), newAccount(t))
	equal(t, fmt.Sprint(err), "the model refused: No.")
}
