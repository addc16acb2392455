package child

import (
	"encoding/gob"

	"github.com/assay/assay/scoring/source"
	"github.com/assay/assay/store"
)

// Parent and child speak gob. The parent writes an order and then each snapshot to the child's standard input,
// so the child needs no database; the child writes events to its standard output.

type order struct {
	Scope       store.Scope
	HasBaseline bool
	Reported    store.ReportedRuns
	// Mutation, if set, is asked for in place of a scorecard.
	Mutation *Mutation
}

// manifest comes before a snapshot's contents, which follow one by one in the order of Paths.
type manifest struct {
	Paths   []string
	Skipped []source.Skipped
}

// event has one of its groups of fields set.
type event struct {
	// Opened and Closed name a file whose parse began or ended.
	Opened, Closed string
	Progress       store.Progress
	// Stage and Output are for the log of a mutation.
	Stage, Output string
	// Answer is JSON. It or Refusal is the last event.
	Answer  []byte
	Refusal string
}

func sendSnapshot(to *gob.Encoder, snapshot *source.Snapshot) error {
	head := manifest{Skipped: snapshot.Skipped}
	for _, file := range snapshot.Files {
		head.Paths = append(head.Paths, file.Path)
	}
	if err := to.Encode(head); err != nil {
		return err
	}
	for _, file := range snapshot.Files {
		content, err := file.Read()
		if err != nil {
			return err
		}
		if err := to.Encode(content); err != nil {
			return err
		}
	}
	return nil
}

func receiveSnapshot(from *gob.Decoder) (*source.Snapshot, error) {
	var head manifest
	if err := from.Decode(&head); err != nil {
		return nil, err
	}
	contents := make(map[string][]byte, len(head.Paths))
	for _, path := range head.Paths {
		var content []byte
		if err := from.Decode(&content); err != nil {
			return nil, err
		}
		contents[path] = content
	}
	snapshot := source.FromMap(contents)
	snapshot.Skipped = head.Skipped
	return snapshot, nil
}
