package lab

import (
	"os"
	"path/filepath"
	"strings"
)

// No service is listed, so the bus starts no other keyring and no prompt.
const busConfig = `<busconfig><type>session</type><listen>ADDRESS</listen>
<policy context="default"><allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/><allow own="*"/></policy>
</busconfig>`

const loginKeyring = "/org/freedesktop/secrets/collection/login"

// StartBus gives the world a session bus.
func (w *World) StartBus() {
	w.t.Helper()
	address := w.Getenv("DBUS_SESSION_BUS_ADDRESS")
	config := w.WriteFile(filepath.Join(w.root, "bus.conf"), strings.Replace(busConfig, "ADDRESS", address, 1))
	w.Start(w.Command("dbus-daemon", "--nofork", "--config-file", config))
	w.Eventually("the session bus", func() bool {
		_, err := os.Stat(strings.TrimPrefix(address, "unix:path="))
		return err == nil
	})
}

// StartKeyring gives the world a session bus with an unlocked GNOME Keyring. Without it a world has no keyring.
func (w *World) StartKeyring() {
	w.t.Helper()
	w.StartBus()
	keyring := w.Command("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
	keyring.Stdin = strings.NewReader("the keyring's password")
	w.Start(keyring)
	w.Eventually("the keyring", func() bool {
		return strings.Contains(w.secretService("ReadAlias", "string:default").Stdout, loginKeyring)
	})
}

// LockKeyring locks the keyring. Nobody is there to unlock it.
func (w *World) LockKeyring() {
	w.t.Helper()
	if result := w.secretService("Lock", "array:objpath:"+loginKeyring); result.Code != 0 {
		w.t.Fatalf("lab: locking the keyring: %s", result)
	}
}

func (w *World) secretService(method, argument string) Result {
	return w.Run(w.Command("dbus-send", "--session", "--print-reply", "--dest=org.freedesktop.secrets",
		"/org/freedesktop/secrets", "org.freedesktop.Secret.Service."+method, argument))
}
