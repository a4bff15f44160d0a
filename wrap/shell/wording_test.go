package shell

import "testing"

func TestPromptsAreToldFromProgressByTheirWording(t *testing.T) {
	prompts := map[QuestionKind][]string{
		NoQuestion: {
			"", "building...", ".....", "50%", "[3/10]", "Compiling (2/7)", "pulling (linux/amd64)", "12 MB (3 MB/s)",
			"[=====>    ]", "=====>", "-->", "</html>", "Author: A <a@example.com>", "waiting for the token", "Total: (12 files)",
		},
		Line: {
			"rm: remove regular file 'precious'?", "rm: remove regular file 'password.txt'?", "rm: remove ‘token’?",
			"(1/1) Stage this hunk [y,n,q,a,d,e,?]?", "Do you want to continue? [Y/n]", "Proceed (y/n)", "Is this ok [y/N]:",
			"Are you sure you want to continue connecting (yes/no/[fingerprint])?", "Continue? [Y]", "package name: (app)",
			"Pick one [a/b/c]", "Press any key to continue . . .", "Press ENTER", ">", ">>>", "sqlite>", "❯", "続けますか？",
		},
		MaybeSecret: {"Name:", "Mot de passe :", "密码：", "What is your password?", "Remove the token? [y/N]"},
		Secret: {
			"Password:", "[sudo] password for ann:", "Enter passphrase for key '/home/ann/.ssh/id':", "ann@box's password:",
			"Password for 'https://ann@example.com':", "Enter PIN for ECDSA-SK key:", "Verification code:",
		},
	}
	for want, lines := range prompts {
		for _, line := range lines {
			got := NoQuestion
			if endsAsQuestion(line) {
				got = kindByWording(line)
			}
			if got != want {
				t.Errorf("%q is of kind %d, want %d", line, got, want)
			}
		}
	}
}
