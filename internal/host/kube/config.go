package kube

import (
	"cmp"
	"fmt"

	core "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	_ "k8s.io/client-go/plugin/pkg/client/auth" // the providers that kubectl has
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"computer-mcp/internal/settings"
	"computer-mcp/internal/version"
)

// login is a way to the API server, with the credentials that the kubeconfig had when it was read.
type login struct {
	config *rest.Config
	client *rest.RESTClient
	at     location
}

// readLogin finds the cluster as kubectl does: by the kubeconfig or, with none, as the pod that this runs in.
func readLogin(wanted settings.Cluster) (*login, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.MigrationRules = nil
	if files := wanted.Kubeconfigs; len(files) == 1 {
		rules.ExplicitPath = files[0]
	} else if len(files) > 1 {
		rules.Precedence = files
	}
	overrides := &clientcmd.ConfigOverrides{CurrentContext: wanted.Context}
	overrides.Context.Namespace = wanted.Namespace
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, overrides)
	config, err := loader.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, fmt.Errorf("there is no kubeconfig with a current context, and this is no pod with a service account; "+
			"give the file in %s, since clients do not pass KUBECONFIG on, or a context in %s", setting("KUBECONFIG"), setting("KUBE_CONTEXT"))
	}
	l := &login{config: config}
	if err == nil {
		l.at.namespace, _, err = loader.Namespace()
	}
	if err == nil {
		raw, _ := loader.RawConfig() // it has been read
		l.at.host, l.at.context = config.Host, cmp.Or(wanted.Context, raw.CurrentContext)
		l.client, err = restClient(config)
	}
	if err != nil {
		return nil, fmt.Errorf("the kubeconfig cannot be used (%w); check it with `kubectl config get-contexts`, and the settings %s and %s",
			err, setting("KUBECONFIG"), setting("KUBE_CONTEXT"))
	}
	return l, nil
}

// restClient knows only the core group. The typed client set would add 48 MB to the program.
func restClient(config *rest.Config) (*rest.RESTClient, error) {
	scheme := runtime.NewScheme()
	if err := core.AddToScheme(scheme); err != nil {
		return nil, err
	}
	config.APIPath, config.GroupVersion = "/api", &core.SchemeGroupVersion
	config.NegotiatedSerializer = serializer.NewCodecFactory(scheme).WithoutConversion()
	config.UserAgent, config.QPS, config.WarningHandler = "computer-mcp/"+version.Version, -1, rest.NoWarnings{}
	if plugin := config.ExecProvider; plugin != nil {
		plugin.StdinUnavailable, plugin.StdinUnavailableMessage = true, "computer-mcp keeps it for itself"
	}
	return rest.RESTClientFor(config)
}
