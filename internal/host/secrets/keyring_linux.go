package secrets

import "github.com/godbus/dbus/v5"

// probeKeyring asks what the library would find out by starting a bus that stays, or by a prompt that nobody answers.
func probeKeyring() error {
	bus, err := dbus.SessionBusPrivateNoAutoStartup()
	if err != nil {
		return ErrNoKeyring
	}
	defer func() { _ = bus.Close() }()
	if bus.Auth(nil) != nil || bus.Hello() != nil {
		return ErrNoKeyring
	}
	for _, collection := range []dbus.ObjectPath{"/org/freedesktop/secrets/collection/login", "/org/freedesktop/secrets/aliases/default"} {
		var locked bool
		if bus.Object("org.freedesktop.secrets", collection).StoreProperty("org.freedesktop.Secret.Collection.Locked", &locked) != nil {
			continue
		}
		if locked {
			return errLocked
		}
		return nil
	}
	return ErrNoKeyring
}
