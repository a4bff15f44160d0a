// An xterm.js terminal, driven by lines of JSON. It prints what it would type back,
// and its state whenever that is asked for.
const { Terminal } = require("@xterm/headless")
const terminal = new Terminal({ cols: +process.argv[2], rows: +process.argv[3], scrollback: 100000, allowProposedApi: true, logLevel: "off" })
const print = (message) => process.stdout.write(JSON.stringify(message) + "\n")
let title = ""
terminal.onData((typed) => print({ typed }))
terminal.onTitleChange((text) => (title = text))
terminal.parser.registerCsiHandler({ prefix: ">", final: "q" }, () => {
  print({ typed: "\x1bP>|xterm.js\x1b\\" })
  return true
})

function describe(line) {
  let text = line.isWrapped ? "(wrapped) " : ""
  let last = "0,-1,0,-1,0,0,0,0"
  let blanks = ""
  for (let x = 0; x < terminal.cols; x++) {
    const cell = line.getCell(x)
    if (!cell || cell.getWidth() === 0) continue
    const flags = [cell.isBold(), cell.isDim(), cell.isUnderline(), cell.isInverse()].map((flag) => Number(Boolean(flag)))
    const look = [cell.getFgColorMode(), cell.getFgColor(), cell.getBgColorMode(), cell.getBgColor(), ...flags].join()
    if (!cell.getChars().trim() && cell.isBgDefault() && !flags[2] && !flags[3]) {
      blanks += " "
      continue
    }
    text += blanks + (look === last ? "" : `<${look}>`) + (cell.getChars() || " ")
    blanks = ""
    last = look
  }
  return text
}

function state() {
  const buffer = terminal.buffer.active
  const rows = Array.from({ length: buffer.baseY + terminal.rows }, (_, y) => describe(buffer.getLine(y)))
  return { rows, title, history: buffer.baseY, x: Math.min(buffer.cursorX, terminal.cols - 1), y: buffer.cursorY }
}

require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { output, cols, rows } = JSON.parse(line)
  if (output) terminal.write(Buffer.from(output, "base64"))
  else terminal.write("", () => (cols ? terminal.resize(cols, rows) : print({ state: state() })))
})
