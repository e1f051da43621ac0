# shellcheck shell=sh
# Installs what is missing of the packages that a script needs. Scripts give their Debian names.

# shellcheck disable=SC2034 # the scripts that read this file use them
BUILD_PACKAGES="gcc libc6-dev make cmake libgmp-dev libflint-dev" \
    TEST_PACKAGES="g++ libcmocka-dev python3 pari-gp graphviz"

has_header() {
    printf '#include <%s>\n' "$1" | "${CC:-cc}" -E - >/dev/null 2>&1
}

has_program() {
    command -v "$1" >/dev/null
}

count_cores() {
    nproc 2>/dev/null || getconf _NPROCESSORS_ONLN
}

give_up() {
    printf '%s\n' "$@" >&2
    exit 1
}

MANAGER=none
for candidate in brew apk pacman dnf apt-get; do # the last that is there
    if has_program $candidate; then MANAGER=$candidate; fi
done

name_here() {
    case $MANAGER:$1 in
    dnf:g++) echo gcc-c++ ;;
    dnf:libc6-dev) echo glibc-devel ;;
    dnf:libgmp-dev) echo gmp-devel ;;
    dnf:libflint-dev) echo flint-devel ;;
    dnf:libcmocka-dev) echo libcmocka-devel ;;
    apk:libc6-dev) echo musl-dev ;;
    apk:libgmp-dev) echo gmp-dev ;;
    apk:libflint-dev) echo flint-dev mpfr-dev ;;
    apk:libcmocka-dev) echo cmocka-dev ;;
    apk:pari-gp) ;; # its tests are skipped
    pacman:g++) echo gcc ;;
    pacman:libc6-dev) echo glibc ;;
    pacman:python3 | brew:python3) echo python ;;
    pacman:libgmp-dev | brew:libgmp-dev) echo gmp ;;
    pacman:libflint-dev | brew:libflint-dev) echo flint ;;
    pacman:libcmocka-dev | brew:libcmocka-dev) echo cmocka ;;
    pacman:pari-gp | brew:pari-gp) echo pari ;;
    *) echo "$1" ;;
    esac
}

is_installed() {
    if [ "$MANAGER" = apt-get ]; then
        [ "$(dpkg-query --show --showformat '${db:Status-Status}\n' "$1" 2>/dev/null | head -n 1)" = installed ]
        return
    fi
    case $MANAGER:$1 in
    brew:libc6-dev) ;;
    brew:lib*) # the compiler does not look in Homebrew's folders, though CMake does
        brew list --versions "$(name_here "$1")" >/dev/null
        return
        ;;
    esac
    case $1 in
    gcc) has_program "${CC:-cc}" ;;
    g++) has_program "${CXX:-c++}" ;;
    libc6-dev) has_header stdio.h ;;
    libgmp-dev) has_header gmp.h ;;
    libflint-dev) has_header flint/flint.h ;;
    libcmocka-dev) has_header cmocka.h ;;
    pari-gp) has_program gp ;;
    graphviz) has_program dot ;;
    *) has_program "$1" ;;
    esac
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

apt_get() {
    as_root env DEBIAN_FRONTEND=noninteractive apt-get --quiet --yes --no-install-recommends "$@"
}

# need_packages "NAME NAME ..."
need_packages() {
    missing=
    for package in $1; do
        is_installed "$package" || missing="$missing $(name_here "$package")"
    done
    # shellcheck disable=SC2086 # one word for each package
    set -- $missing
    [ $# -gt 0 ] || return 0
    case $MANAGER in
    apt-get) installer="apt-get install" ;;
    dnf) installer="dnf install --assumeyes" ;;
    pacman) installer="pacman --sync --needed --noconfirm" ;;
    apk) installer="apk add" ;;
    brew) installer="brew install" ;;
    *) give_up "Missing, by their Debian names: $*" \
        "Install your system's packages of them (-dev is often -devel), and run this again." ;;
    esac
    if [ "$MANAGER" = brew ]; then
        has_header stdio.h || give_up "Install Apple's compiler with \`xcode-select --install\`, and run this again."
    elif [ "$(id -u)" != 0 ] && ! has_program sudo; then
        give_up "As root, run this, and then try again: $installer $*"
    fi
    echo "Installing with $MANAGER: $*"
    # shellcheck disable=SC2086 # the installer is several words
    case $MANAGER in
    apt-get)
        apt_get update || echo "Some package lists could not be updated; going on with those at hand." >&2
        apt_get install "$@"
        ;;
    brew) $installer "$@" ;; # it refuses to run as root
    *) as_root $installer "$@" ;;
    esac
}
