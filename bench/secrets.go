package main

import (
	"fmt"
	"strings"
)

// redaction compares a computer in which three secrets have been typed with one that has nothing to hide.
func redaction(tool string, request args) func(rig) (call, baseline sampler) {
	return func(r rig) (call, baseline sampler) {
		values := []string{"correct horse battery", "Tr0ub4dor&3", "the-Quick-1987"}
		reading := func(typed []string) sampler {
			c := r.product.NewComputer(r.t)
			c.OwnHome(r.t)
			s := c.NewServer(r.t).NewSession(r.t)
			c.ServeFixtures(r.t)
			s.Open("secret.html")
			for i, value := range typed {
				c.SetSecret(r.t, value, fmt.Sprint(i), "--site", "127.0.0.1")
				s.Act(args{"kind": "type", "target": "Password", "clear": true, "secret": fmt.Sprint(i)})
			}
			if echoed := s.Shell("echo " + values[2]); (echoed == values[2]) != (typed == nil) {
				r.t.Fatalf("the computer echoed %q", echoed)
			}
			s.MustCall("end_session", nil)
			s = c.NewServer(r.t).NewSession(r.t)
			s.Shell("head -c 29900 /usr/share/common-licenses/GPL-3 >text")
			return func() float64 {
				const calls = 50
				return timed(func() {
					for range calls {
						if text := s.MustCall(tool, request).Text(); strings.Contains(text, "dropped") {
							r.t.Fatalf("the reply was cut")
						}
					}
				}) / calls
			}
		}
		return reading(values), reading(nil)
	}
}
