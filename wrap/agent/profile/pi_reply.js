// A pi extension that writes each turn's reply to the terminal, in the form that package
// reply reads.
const send = (context, text) => {
  const reply = { session_id: context.sessionManager.getSessionId(), last_assistant_message: text }
  const parts = Buffer.from(JSON.stringify(reply)).toString("base64").match(/.{1,900}/g)
  process.stdout.write(["<", ...parts, ">"].map((part) => `\x1b]777;lineup;${part}\x07`).join(""))
}

export default (pi) => {
  pi.on("agent_start", (_, context) => send(context, ""))
  pi.on("agent_end", ({ messages }, context) => {
    const last = messages.at(-1)
    const parts = last?.role === "assistant" ? last.content : []
    send(context, parts.filter((part) => part.type === "text").map((part) => part.text).join("\n\n"))
  })
}
