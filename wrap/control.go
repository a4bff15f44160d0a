package wrap

import (
	"lineup/queue"
	"lineup/queue/control"
	"lineup/wrap/session"
)

// answer serves one request from a subcommand.
func (r *runner) answer(request control.Request) control.Response {
	response := control.Response{Error: "this lineup's queue has stopped"}
	r.do(func(s *session.Session) {
		report := s.Report()
		response = control.Response{Status: control.Status{
			ID: r.Control.ID(), Agent: r.Session.Profile.Name, Dir: r.Session.ShellDir,
			State: report.State, Reason: report.Reason, Queued: len(report.Rows), AutoQueue: report.Auto,
			Offered: report.Offered, Running: report.Running,
		}}
		if request.Op == control.List {
			response.Rows = append([]queue.Row{}, report.Rows...)
		}
	})
	return response
}
