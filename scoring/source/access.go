package source

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// Resolver looks up a host's addresses. *net.Resolver is one.
type Resolver interface {
	LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error)
}

// Fetcher gets repositories by URL. The zero value reaches public http and https hosts, and nothing else.
type Fetcher struct {
	// Allow is the admin's list of what else may be reached:
	//
	//	git.corp.example, 10.0.0.5:3000   a host over http(s), on any port or on one
	//	10.0.0.0/8                        a range of addresses over http(s)
	//	ssh://git.corp.example            a host over ssh, or with git:// over git's own protocol
	//	/srv/git                          local repositories in a folder
	Allow []string
	// Resolver is the system's when nil.
	Resolver Resolver
	// Advice says how a host gets on the list, where that is not the one for git.
	Advice string
}

// Check refuses a URL that Fetch would refuse on sight. It does not use the network.
func (f Fetcher) Check(gitURL string) error {
	_, err := f.locate(gitURL)
	return err
}

// location is a URL that may be fetched.
type location struct {
	// address is what git is given.
	address string
	url     *url.URL
}

func (l location) isHTTP() bool { return l.url.Scheme == "http" || l.url.Scheme == "https" }

const needsAllowing = "an admin must add it to the allow list, --git-allow, of the server and of every worker"

// locate never repeats the URL in an error, since people paste secrets in it.
func (f Fetcher) locate(address string) (location, error) {
	address = strings.TrimSpace(address)
	parsed, err := parseGitURL(address)
	if err != nil {
		return location{}, badInput("the git URL is not valid: it should look like https://example.com/team/project.git")
	}
	at := location{address: address, url: parsed}
	_, hasPassword := parsed.User.Password()
	switch {
	case hasPassword || at.isHTTP() && parsed.User != nil:
		return location{}, badInput("the git URL holds a user name or password: take it out, and add a credential for the host instead")
	case at.isHTTP():
		if parsed.RawQuery != "" {
			return location{}, badInput("the git URL has a query: give the repository's clone URL")
		}
		// git gets the URL as it was understood here, so that the two cannot disagree about the host.
		parsed.Fragment = ""
		at.address = parsed.String()
		return at, f.checkHost(parsed)
	case parsed.Scheme == "file":
		at.address, err = f.localPath(parsed.Path)
		return at, err
	case (parsed.Scheme == "ssh" || parsed.Scheme == "git") && f.lists(parsed.Scheme+"://", parsed.Hostname(), portOf(parsed)):
		return at, nil
	case parsed.Scheme == "ssh" || parsed.Scheme == "git":
		return location{}, badInput("%s://%s is not allowed: use the repository's https URL, or %s", parsed.Scheme, parsed.Host, needsAllowing)
	}
	return location{}, badInput("git URLs that start with %s: are not allowed: use the repository's https URL", parsed.Scheme)
}

// parseGitURL also reads git's two short forms, a path and user@host:path.
func parseGitURL(address string) (*url.URL, error) {
	invalid := errors.New("invalid git URL")
	if strings.HasPrefix(address, "-") || strings.ContainsFunc(address, unicode.IsControl) {
		return nil, invalid
	}
	if filepath.IsAbs(address) {
		return &url.URL{Scheme: "file", Path: address}, nil
	}
	if host, repo, ok := strings.Cut(address, ":"); ok && !strings.Contains(host, "/") && !strings.HasPrefix(repo, "//") {
		if strings.HasPrefix(repo, ":") {
			return &url.URL{Scheme: host + ":"}, nil
		}
		address = "ssh://" + host + "/" + repo
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme == "" || parsed.Scheme != "file" && parsed.Hostname() == "" {
		return nil, invalid
	}
	// git decodes an ssh URL before it looks for the host, so an escape in the user name could name another.
	if strings.ContainsAny(parsed.User.Username(), "/@[]:") && parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, invalid
	}
	return parsed, nil
}

func portOf(address *url.URL) string {
	if port := address.Port(); port != "" {
		return port
	}
	return map[string]string{"http": "80", "https": "443", "ssh": "22", "git": "9418"}[address.Scheme]
}

// checkHost judges a host that needs no lookup. The proxy judges the rest, as it connects.
func (f Fetcher) checkHost(address *url.URL) error {
	host, port := address.Hostname(), portOf(address)
	ip, err := netip.ParseAddr(host)
	if strings.EqualFold(host, "localhost") {
		ip, err = netip.AddrFrom4([4]byte{127, 0, 0, 1}), nil
	}
	if err == nil && !f.permits(host, ip, port) {
		return f.notPublic(host)
	}
	return nil
}

func (f Fetcher) notPublic(host string) error {
	return badInput("%s is not a public host: %s", host, cmp.Or(f.Advice, needsAllowing))
}

func (f Fetcher) localPath(dir string) (string, error) {
	within := func(dir string) bool {
		return slices.ContainsFunc(f.Allow, func(entry string) bool {
			entry = strings.TrimPrefix(strings.TrimSpace(entry), "file://")
			resolved, err := filepath.EvalSymlinks(entry)
			return filepath.IsAbs(entry) && (isUnder(entry, dir) || err == nil && isUnder(resolved, dir))
		})
	}
	// The path is judged before the disk is asked, so that the answer reveals nothing about other folders.
	if dir = filepath.Clean(dir); within(dir) {
		resolved, err := filepath.EvalSymlinks(dir)
		if err != nil {
			return "", badInput("there is no repository at that path")
		}
		if within(resolved) {
			return resolved, nil
		}
	}
	return "", badInput("a local path is not allowed as a git URL: %s", needsAllowing)
}

func isUnder(parent, dir string) bool {
	relative, err := filepath.Rel(parent, dir)
	return err == nil && filepath.IsLocal(relative)
}

// lists reports whether the allow list names a host, after the given prefix.
func (f Fetcher) lists(prefix, host, port string) bool {
	return slices.ContainsFunc(f.Allow, func(entry string) bool {
		entry = strings.TrimSuffix(strings.TrimSpace(entry), "/")
		return strings.EqualFold(entry, prefix+host) || strings.EqualFold(entry, prefix+net.JoinHostPort(host, port))
	})
}

// trusts reports whether the allow list covers an http(s) host at one of its addresses.
func (f Fetcher) trusts(host string, ip netip.Addr, port string) bool {
	ip = ip.Unmap()
	for _, prefix := range []string{"", "http://", "https://"} {
		if f.lists(prefix, host, port) || f.lists(prefix, ip.String(), port) {
			return true
		}
	}
	return slices.ContainsFunc(f.Allow, func(entry string) bool {
		addresses, err := netip.ParsePrefix(strings.TrimSpace(entry))
		return err == nil && addresses.Contains(ip)
	})
}

func (f Fetcher) permits(host string, ip netip.Addr, port string) bool {
	return isPublic(ip) || f.trusts(host, ip, port)
}

// isPublic reports whether an address belongs to the internet at large.
func isPublic(ip netip.Addr) bool {
	ip = ip.Unmap()
	in := func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(ip) }
	if in("64:ff9b::/96") {
		// NAT64 carries an IPv4 address in the last four bytes.
		return isPublic(netip.AddrFrom4([4]byte(ip.AsSlice()[12:])))
	}
	// IANA's special-purpose ranges that netip has no test for, and Azure's address for its host.
	special := []string{
		"0.0.0.0/8", "100.64.0.0/10", "168.63.129.16/32", "192.0.0.0/24", "192.0.2.0/24", "192.88.99.0/24", "198.18.0.0/15",
		"198.51.100.0/24", "203.0.113.0/24", "240.0.0.0/4", "2001::/23", "2001:db8::/32", "2002::/16", "3fff::/20",
	}
	return ip.IsGlobalUnicast() && !ip.IsPrivate() && (ip.Is4() || in("2000::/3")) && !slices.ContainsFunc(special, in)
}
