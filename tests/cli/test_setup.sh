#!/bin/sh
# What scripts/setup asks of each package manager. The PATH holds only mocks, so nothing is installed.
set -eu
script=$(cd "$(dirname "$0")/../.." && pwd)/scripts/packages.sh
mocks=$(mktemp -d)
trap 'rm -rf "$mocks"' EXIT

mock() {
    printf '#!/bin/sh\n%s\n' "$2" >"$mocks/$1"
    chmod +x "$mocks/$1"
}

# expect MANAGER LAST_LINE
expect() {
    # shellcheck disable=SC2016 # the mock and the inner shell expand these
    mock "$1" '[ "$1" != list ] && echo "$*"' &&
        got=$(PATH=$mocks CC=cc /bin/sh -c '. "$0"; need_packages "$BUILD_PACKAGES"' "$script" 2>&1 | tail -n 1)
    rm "$mocks/$1"
    [ "$got" = "$2" ] || {
        echo "with $1, expected '$2', but got '$got'"
        exit 1
    }
}

mock id 'echo 0'
expect dnf "install --assumeyes gcc glibc-devel make cmake gmp-devel flint-devel"
expect pacman "--sync --needed --noconfirm gcc glibc make cmake gmp flint"
expect apk "add gcc musl-dev make cmake gmp-dev flint-dev mpfr-dev"
expect brew "Install Apple's compiler with \`xcode-select --install\`, and run this again."
expect unknown "Install your system's packages of them (-dev is often -devel), and run this again."
mock cc true
mock make true
expect brew "install cmake gmp flint"
mock id 'echo 501'
expect apk "As root, run this, and then try again: apk add cmake"
