// An OpenCode TUI plugin that reports the state of its sessions by OSC 7501.
import { writeSync } from "node:fs"

// The protocol allows a message of 2048 bytes.
const encode = (text) => Buffer.from(text).subarray(0, 2048).toString("base64")

// sendReply writes a session and its reply in the form that package reply reads.
const sendReply = (session, text) => {
  const reply = { session_id: session, last_assistant_message: text }
  const parts = Buffer.from(JSON.stringify(reply)).toString("base64").match(/.{1,900}/g)
  try {
    for (const part of ["<", ...parts, ">"]) writeSync(1, `\x1b]777;lineup;${part}\x07`)
  } catch {} // the turn then has no reply, but its end is still reported
}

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
      const text = { error: errorMessage, idle: "not working" }[state] // a bare idle is OpenCode 2's own
      const message = text ? `:msg=${encode(text)}` : ""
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

    let answer = { id: "", texts: new Map() } // the last message of the main session's agent
    on("message.updated", ({ info }) => {
      const isNew = info.role === "assistant" && !info.summary && !info.time.completed && info.id !== answer.id
      if (isNew && isMain(info.sessionID)) answer = { id: info.id, texts: new Map() }
    })
    on("message.part.updated", ({ part }) => {
      if (part.messageID === answer.id && part.type === "text") answer.texts.set(part.id, part.text)
    })
    const passReply = (sessionID, isIdle) => {
      if (!isMain(sessionID) || isIdle !== busy.has(sessionID)) return
      sendReply(sessionID, isIdle ? [...answer.texts.values()].join("\n\n") : "")
      answer.texts.clear()
    }

    on("session.status", ({ sessionID, status }) => {
      passReply(sessionID, status.type === "idle")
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
