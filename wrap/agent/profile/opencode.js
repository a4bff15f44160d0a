// An OpenCode TUI plugin that reports the state of its sessions by OSC 7501.
import { writeSync } from "node:fs"

// The protocol allows a message of 2048 bytes.
const encode = (text) => Buffer.from(text).subarray(0, 2048).toString("base64")

export default {
  id: "lineup",
  tui(api) {
    const busy = new Set() // subagents too: the turn lasts until all are idle
    const asking = new Map() // the session of each open request
    let ending = "idle"
    let errorMessage = ""
    let reported

    const report = () => {
      const state = asking.size > 0 ? "blocked" : busy.size > 0 ? "working" : ending
      const message = state === "error" ? `:msg=${encode(errorMessage)}` : ""
      const body = `state=${state}:app=opencode${message}`
      if (body !== reported) writeSync(1, `\x1b]7501;${body}\x07`)
      reported = body
    }
    const on = (name, handle) =>
      api.event.on(name, (event) => {
        handle(event.properties)
        report()
      })
    const isMain = (id) => !api.state.session.get(id)?.parentID

    on("session.status", ({ sessionID, status }) => {
      if (status.type === "idle") {
        busy.delete(sessionID)
        for (const [request, session] of asking) if (session === sessionID) asking.delete(request)
      } else {
        if (busy.size === 0) ending = "done"
        busy.add(sessionID)
      }
    })
    on("session.error", ({ sessionID, error }) => {
      if (!isMain(sessionID)) return
      ending = error?.name === "MessageAbortedError" ? "idle" : "error"
      errorMessage = String(error?.data?.message ?? error?.name ?? "")
    })
    on("session.compacted", ({ sessionID }) => {
      if (isMain(sessionID)) ending = "done" // a full context is an error that it recovers from
    })
    const answered = (requestID, refused) => {
      if (asking.delete(requestID) && refused) ending = "idle" // which would look like a clean end
    }
    on("permission.asked", ({ id, sessionID }) => asking.set(id, sessionID))
    on("question.asked", ({ id, sessionID }) => asking.set(id, sessionID))
    on("permission.replied", ({ requestID, reply }) => answered(requestID, reply === "reject"))
    on("question.replied", ({ requestID }) => answered(requestID, false))
    on("question.rejected", ({ requestID }) => answered(requestID, true))
    report()
  },
}
