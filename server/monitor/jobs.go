package monitor

import (
	"context"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/assay/assay/store"
)

// Attempt is one try at a job, once it has ended.
type Attempt struct {
	Queue, Outcome string
	// Took is zero for a job that was given up. So is Waited where its worker died, and took both times with it.
	Waited, Took time.Duration
	// Fault is set where the server, and not the submission, is to blame.
	Fault error
	// Details are for the log alone.
	Details []slog.Attr
}

// Job logs and counts an attempt.
func (m *Monitor) Job(ctx context.Context, a Attempt) {
	m.jobs.WithLabelValues(a.Queue, a.Outcome).Inc()
	if a.Took > 0 {
		m.jobTimes.WithLabelValues(a.Queue).Observe(a.Took.Seconds())
	}
	if a.Took > 0 || a.Waited > 0 {
		m.waitTimes.WithLabelValues(a.Queue).Observe(a.Waited.Seconds())
	}
	level, line := slog.LevelInfo, append([]slog.Attr{
		slog.String("queue", a.Queue), slog.String("outcome", a.Outcome), slog.Duration("waited", a.Waited), slog.Duration("took", a.Took),
	}, a.Details...)
	if a.Fault != nil {
		level, line = slog.LevelError, append(line, slog.Any("error", a.Fault))
	}
	m.log.LogAttrs(ctx, level, "job", line...)
}

var (
	waitingJobs = prometheus.NewDesc("assay_queue_waiting_jobs", "Jobs that wait for a worker, on any machine.", []string{"queue"}, nil)
	runningJobs = prometheus.NewDesc("assay_queue_running_jobs", "Jobs that a worker has, on any machine.", []string{"queue"}, nil)
	oldestJob   = prometheus.NewDesc("assay_queue_oldest_job_age_seconds", "Age of the oldest job that waits.", []string{"queue"}, nil)
)

// backlog reads the queues from the database at each scrape, so that every process tells the same.
type backlog struct{ db *store.Store }

func (backlog) Describe(to chan<- *prometheus.Desc) {
	to <- waitingJobs
	to <- runningJobs
	to <- oldestJob
}

func (b backlog) Collect(to chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	queues, err := b.db.Backlogs(ctx)
	if err != nil {
		to <- prometheus.NewInvalidMetric(waitingJobs, err)
		return
	}
	for name, queue := range queues {
		to <- prometheus.MustNewConstMetric(waitingJobs, prometheus.GaugeValue, float64(queue.Waiting), name)
		to <- prometheus.MustNewConstMetric(runningJobs, prometheus.GaugeValue, float64(queue.Running), name)
		to <- prometheus.MustNewConstMetric(oldestJob, prometheus.GaugeValue, queue.Oldest.Seconds(), name)
	}
}
