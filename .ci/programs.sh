# Finds or fetches the programs that the tests drive. Source it at the top of the repository.
# Root on Debian installs them. For anyone else they go into $PROGRAMS, and nothing else changes.

PROGRAMS=$PWD/.cache/programs
PATH=$PROGRAMS/bin:$PATH:/usr/sbin # Debian keeps nginx off an ordinary user's PATH

# describe PROGRAM sets what is known of it:
#   probe     an argument with which it exits at once
#   aliases   its other names and places
#   debian    its Debian packages
#   unpacked  its path in them, if it works from any folder
#   conda     its conda-forge package
#   brew      its Homebrew package
describe() {
	probe=--version aliases=() debian=$1 unpacked='' conda='' brew=$1
	case $1 in
	nginx) probe=-v unpacked=usr/sbin/nginx conda=nginx ;;
	caddy) probe=version unpacked=usr/bin/caddy conda=caddy ;;
	openssl) probe=version unpacked=usr/bin/openssl conda=openssl ;;
	chromium)
		aliases=(chromium-browser google-chrome '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome')
		unpacked=usr/lib/chromium/chromium brew=google-chrome
		;;
	firefox)
		aliases=(firefox-esr /Applications/Firefox.app/Contents/MacOS/firefox)
		debian=firefox-esr unpacked=usr/lib/firefox-esr/firefox-esr conda=firefox
		;;
	# These two look for their helpers at fixed paths in /usr.
	WebKitWebDriver) probe=--help debian=webkit2gtk-driver brew='' ;;
	Xvfb) probe=-help debian=xvfb brew='' ;;
	dpkg) brew='' ;;
	unshare) debian=util-linux brew='' ;;
	gcc) debian='gcc libc6-dev' ;;
	npm) debian='nodejs npm' brew=node ;;
	esac
}

# provide PROGRAM puts a working copy on the PATH, or fails.
provide() {
	local source
	describe "$1"
	works "$1" && return
	for source in from_alias from_apt from_unpacked_debs from_conda_forge; do
		rm -f "$PROGRAMS/bin/$1"
		hash -r
		"$source" "$1" && works "$1" && return
	done
	rm -f "$PROGRAMS/bin/$1"
	return 1
}

# install_command PROGRAM... prints how to install them on this system.
install_command() {
	local program debs='' formulas='' brewable=yes
	for program; do
		describe "$program"
		debs+=" $debian" formulas+=" $brew"
		[[ $brew ]] || brewable=''
	done
	if have apt-get; then
		echo "sudo apt-get install$debs"
	elif [[ $brewable ]] && have brew; then
		echo "brew install$formulas"
	else
		echo "on Debian, sudo apt-get install$debs"
	fi
}

have() { command -v "$1" >/dev/null; }

works() { "$1" "$probe" >/dev/null 2>&1; }

from_alias() {
	local name
	for name in ${aliases[@]+"${aliases[@]}"}; do
		works "$name" && wrap "$1" "$(command -v "$name")" && return
	done
	return 1
}

from_apt() {
	((EUID == 0)) && have apt-get || return
	echo "Installing $debian"
	apt_install
}

# Given folders of its own, apt needs no root to download a package and what the system lacks for it.
from_unpacked_debs() {
	[[ $unpacked ]] && ((EUID != 0)) && have apt-get || return
	echo "Fetching $debian into $PROGRAMS"
	local apt=$PROGRAMS/apt root=$PROGRAMS/debian/$1 deb
	rm -rf "$root" "$apt/archives"
	mkdir -p "$root" "$apt/lists/partial" "$apt/archives/partial" || return
	# The system's hooks are left out, as they write where only root may.
	printf '#clear %s;\n' APT::Update::Pre-Invoke APT::Update::Post-Invoke APT::Update::Post-Invoke-Success >"$apt/config"
	apt_install -c "$apt/config" -o Dir::State::Lists="$apt/lists" -o Dir::Cache="$apt" -o Debug::NoLocking=1 \
		-o APT::Get::Download-Only=1 -o APT::Get::ReInstall=1 || return
	for deb in "$apt"/archives/*.deb; do
		dpkg-deb --extract "$deb" "$root" || return
	done
	local libraries=("$root"/{usr/,}lib/*-linux-gnu*{,/pulseaudio})
	local variables=("LD_LIBRARY_PATH=$(IFS=: && echo "${libraries[*]}")")
	if [[ -d $root/etc/fonts ]]; then # the system lacked fonts, so they came too
		variables+=("FONTCONFIG_PATH=/etc/fonts:$root/etc/fonts" "XDG_DATA_HOME=$root/usr/share")
	fi
	wrap "$1" "$root/$unpacked" "${variables[@]}"
}

from_conda_forge() {
	[[ $conda ]] && have micromamba || return
	echo "Fetching $conda from conda-forge into $PROGRAMS"
	local prefix=$PROGRAMS/conda/$1
	rm -rf "$prefix"
	micromamba create --quiet --yes --root-prefix "$PROGRAMS/mamba" --prefix "$prefix" \
		--override-channels --channel conda-forge "$conda" && wrap "$1" "$prefix/bin/$1"
}

# apt_install OPTION... installs the described packages. One list that cannot be updated does not stop it.
apt_install() {
	[[ ${apt_updated-} ]] || apt-get "$@" -qq update
	apt_updated=yes
	DEBIAN_FRONTEND=noninteractive apt-get "$@" -qq --no-install-recommends install $debian
}

# wrap NAME PATH VARIABLE=VALUE... makes NAME run the program at PATH, with those variables.
wrap() {
	local script=$PROGRAMS/bin/$1
	mkdir -p "$PROGRAMS/bin" &&
		printf '#!%s\nexec /usr/bin/env %s"$@"\n' "$BASH" "$(printf '%q ' "${@:3}" "$2")" >"$script" &&
		chmod +x "$script"
}
