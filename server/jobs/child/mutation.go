package child

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/assay/assay/scoring/change"
	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/measure"
	"github.com/assay/assay/scoring/mutate"
	"github.com/assay/assay/scoring/sandbox"
	"github.com/assay/assay/store"
)

// Mutation asks a child for mutants, since making them parses and type-checks the code.
type Mutation struct {
	Job    sandbox.Ticket
	Budget time.Duration
	// Earlier is the suite's result, when the baseline is to face the same mutants.
	Earlier *evidence.Mutation
	// Gate is set where the mutants are to judge a change.
	Gate *change.Order
}

// overtime is how long past its budget a child may take to answer.
const overtime = time.Minute

// Mutate takes no turn, since its sandbox has had one. It returns nil where a baseline has none of the suite's mutants.
func (p *Pool) Mutate(ctx context.Context, t Task, m Mutation) (result *evidence.Mutation, _ error) {
	// One command may serve many mutants.
	m.Job.Limits.Time = max(m.Job.Limits.Time, m.Budget)
	t.mutation, t.limits = &m, p.limits
	ctx, stop := context.WithTimeoutCause(ctx, m.Budget+overtime, &deathError{limit: "took too long"})
	defer stop()
	err := t.run(ctx, &result)
	if death, ok := errors.AsType[*deathError](err); ok {
		p.log.WarnContext(ctx, "no mutants were made", "error", err)
		return mutate.Refused(evidence.Server, "making its mutants "+cmp.Or(death.limit, "crashed")), nil
	}
	return result, err
}

// mutate is the child's part.
func (a assignment) mutate(send func(event)) error {
	m, ctx := a.Mutation, context.Background()
	job, err := m.Job.Join()
	if err != nil {
		return err
	}
	job.EndRunaways()
	request := measure.Request{
		Suite: measure.Side{Read: a.suite}, Baseline: measure.Side{Read: a.options.Baseline},
		Executor: job, Origin: evidence.Server, Tests: a.Scope.OnlyTests, Lang: a.Scope.OnlyLang, Mutating: &measure.Mutating{Budget: m.Budget},
		Say: func(stage string) { send(event{Stage: stage}) },
		Progress: func(p measure.Progress) {
			send(event{Progress: store.Progress{Stage: store.Mutating, Done: p.Done, Total: p.Total}})
		},
	}
	if m.Gate != nil {
		request.Mutating = m.Gate.Mutating()
	}
	var mutation *evidence.Mutation
	if m.Earlier == nil {
		mutation, err = request.MutateSuite(ctx, job.Workspace)
	} else {
		mutation, err = request.MutateBaseline(ctx, job.Workspace, m.Earlier)
	}
	if refusal, ok := errors.AsType[*mutate.RefusalError](err); ok {
		send(event{Output: refusal.Output + "\n"})
	} else if limit, ok := errors.AsType[*sandbox.LimitError](err); ok {
		mutation = mutate.Refused(evidence.Server, limit.Error())
	} else if err != nil {
		return err
	}
	return answer(mutation, send)
}
