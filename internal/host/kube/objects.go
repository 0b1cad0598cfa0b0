package kube

import (
	"cmp"

	core "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"

	"computer-mcp/internal/api"
	"computer-mcp/internal/host/backend"
	"computer-mcp/internal/host/zone"
	"computer-mcp/internal/settings"
)

const (
	containerName = "computer"
	defaultMemory = 4 << 30
	// requestedShare of the memory limit is what the scheduler keeps free for a computer.
	requestedShare = 4
	requestedCPU   = 100 // thousandths
	// probeSeconds ends a probe whose server has gone.
	probeSeconds = 3600
)

func size(bytes int64) *resource.Quantity { return resource.NewQuantity(bytes, resource.BinarySI) }

func (p *place) metadata(name string, r record) meta.ObjectMeta {
	return meta.ObjectMeta{
		Name:        name,
		Labels:      map[string]string{nameLabel: p.name, "app.kubernetes.io/managed-by": "computer-mcp"},
		Annotations: map[string]string{recordAnnotation: r.String()},
	}
}

func (p *place) owns(object meta.ObjectMeta) bool { return object.Labels[nameLabel] == p.name }

func (p *place) newClaim(r record) *core.PersistentVolumeClaim {
	claim := &core.PersistentVolumeClaim{ObjectMeta: p.metadata(p.claimName(), r), Spec: core.PersistentVolumeClaimSpec{
		AccessModes: []core.PersistentVolumeAccessMode{core.ReadWriteOnce},
		Resources:   core.VolumeResourceRequirements{Requests: core.ResourceList{core.ResourceStorage: *size(p.wanted.Disk)}},
	}}
	if p.wanted.StorageClass != "" {
		claim.Spec.StorageClassName = &p.wanted.StorageClass
	}
	return claim
}

func resources(limits settings.Container) core.ResourceRequirements {
	memory := cmp.Or(limits.Memory, defaultMemory)
	r := core.ResourceRequirements{
		Limits:   core.ResourceList{core.ResourceMemory: *size(memory)},
		Requests: core.ResourceList{core.ResourceMemory: *size(memory / requestedShare), core.ResourceCPU: *resource.NewMilliQuantity(requestedCPU, resource.DecimalSI)},
	}
	if limits.CPUs > 0 {
		r.Limits[core.ResourceCPU] = *resource.NewMilliQuantity(int64(limits.CPUs*1000), resource.DecimalSI)
	}
	return r
}

// bareSpec runs an image with nothing mounted.
func (p *place) bareSpec(image string, limits settings.Container) core.PodSpec {
	filter := &core.SeccompProfile{Type: core.SeccompProfileTypeRuntimeDefault}
	if p.wanted.Seccomp != "" {
		filter = &core.SeccompProfile{Type: core.SeccompProfileTypeLocalhost, LocalhostProfile: &p.wanted.Seccomp}
	}
	capabilities := &core.Capabilities{Drop: []core.Capability{"ALL"}}
	for _, name := range backend.Capabilities {
		capabilities.Add = append(capabilities.Add, core.Capability(name))
	}
	return core.PodSpec{
		RestartPolicy: core.RestartPolicyNever, Hostname: "computer", TerminationGracePeriodSeconds: new(int64(backend.StopSeconds)),
		AutomountServiceAccountToken: new(false), EnableServiceLinks: new(false), NodeSelector: map[string]string{core.LabelOSStable: "linux"},
		SecurityContext: &core.PodSecurityContext{SeccompProfile: filter},
		Containers: []core.Container{{
			Name: containerName, Image: image, ImagePullPolicy: core.PullIfNotPresent, Resources: resources(limits),
			SecurityContext: &core.SecurityContext{Capabilities: capabilities}, TerminationMessagePolicy: core.TerminationMessageFallbackToLogsOnError,
		}},
	}
}

// newPod sets no fsGroup, for which the kubelet would change the mode of every file in home.
func (p *place) newPod(r record, limits settings.Container) *core.Pod {
	r.Seen = nil
	pod := &core.Pod{ObjectMeta: p.metadata(p.name, r), Spec: p.bareSpec(cmp.Or(r.Image.Pinned, r.Image.Name), limits)}
	shared := size(min(backend.SharedMemory, cmp.Or(limits.Memory, defaultMemory)/2))
	pod.Spec.Volumes = []core.Volume{
		{Name: "home", VolumeSource: core.VolumeSource{PersistentVolumeClaim: &core.PersistentVolumeClaimVolumeSource{ClaimName: p.claimName()}}},
		{Name: "shm", VolumeSource: core.VolumeSource{EmptyDir: &core.EmptyDirVolumeSource{Medium: core.StorageMediumMemory, SizeLimit: shared}}},
	}
	// As on Docker, a program may serve on port 80.
	pod.Spec.SecurityContext.Sysctls = []core.Sysctl{{Name: "net.ipv4.ip_unprivileged_port_start", Value: "0"}}
	container := &pod.Spec.Containers[0]
	container.VolumeMounts = []core.VolumeMount{{Name: "home", MountPath: api.Home}, {Name: "shm", MountPath: "/dev/shm"}}
	container.Env = []core.EnvVar{{Name: "TZ", Value: zone.Host()}, {Name: api.LoopbackVariable, Value: "true"}}
	return pod
}

// newProbe has the image say its version, with no home that an older one could harm.
func (p *place) newProbe(image string, limits settings.Container, pull bool) *core.Pod {
	pod := &core.Pod{ObjectMeta: p.metadata("", record{}), Spec: p.bareSpec(image, limits)}
	pod.GenerateName, pod.Spec.ActiveDeadlineSeconds = p.name+probeMark, new(int64(probeSeconds))
	container := &pod.Spec.Containers[0]
	container.Command = []string{"sh", "-c", "exec " + api.DaemonPath + " version >" + core.TerminationMessagePathDefault}
	if pull {
		container.ImagePullPolicy = core.PullAlways
	}
	return pod
}
