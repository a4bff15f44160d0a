package engine

import "lineup/queue/api"

// recordLaunch has the store keep what `lineup continue` needs. An agent that is opened and
// closed unused does not displace the one before it.
func (c *Conversation) recordLaunch() {
	r := &c.record
	if !c.engine.options.KeepLaunch || c.Agent() == nil || c.host != nil {
		return
	}
	session := c.agent.replies.query.Session
	isUsed := session != "" || c.progress != api.Fresh || r.job.Changes != nil || r.job.Draft != nil
	isRecorded := r.launch != nil && r.launch.Session == session && r.launch.Worktree == c.worktree()
	if !isUsed || isRecorded {
		return
	}
	r.launch = &api.Launch{
		Dir:      c.agent.launchDir,
		Agent:    c.agentName(),
		Args:     c.agent.command.Again(session),
		Session:  session,
		Worktree: c.worktree(),
	}
	r.job.Launch = r.launch
}
