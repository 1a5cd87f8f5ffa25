# A front for CMake. Each target first says which packages it lacks, and installs them on Debian and Ubuntu.

BUILD ?= build
JOBS ?= $(shell nproc)
PREFIX ?= /usr/local
CMAKE_FLAGS ?=
CTEST_FLAGS ?=
SECONDS ?= 1200

MAKEFLAGS += --no-print-directory

# $(call build,ON or OFF for the tests,arguments for the build)
# With the tests, a part whose libraries are missing is an error. Without them it is left out, with a message.
define build
	@cmake -S . -B "$(BUILD)" --log-level=NOTICE -DWEFT_REQUIRE_ALL=$(1) -DBUILD_TESTING=$(1) \
		-DCMAKE_INSTALL_PREFIX="$(PREFIX)" $(CMAKE_FLAGS) >&2
	@cmake --build "$(BUILD)" --parallel $(JOBS) $(2) >&2
endef

.PHONY: all run test-programs test races soak fuzz models bench lint format docs abi install deb clean
.NOTPARALLEL:

all:
	@scripts/need-packages run build
	$(call build,OFF)

# Fetches the list URLS, or 50,000 URLs from the bundled server.
run:
	@scripts/need-packages run
	$(call build,OFF,--target weft_program weft_test_server)
	@scripts/run "$(BUILD)" $(if $(URLS),"$(URLS)")

test-programs:
	@scripts/need-packages run build test
	$(call build,ON)

test: test-programs
	@cd "$(BUILD)" && ctest --parallel $$((3 * $(JOBS))) --progress --output-on-failure --no-tests=error $(CTEST_FLAGS)

# Runs the tests and examples under ThreadSanitizer, against libraries that were built without it. CC picks the compiler.
races:
	@$(MAKE) test BUILD="$(BUILD)/races" CMAKE_FLAGS="-DWEFT_FIND_RACES=ON $(CMAKE_FLAGS)"
	@WEFT_TEST_LONG=1 $(MAKE) test CTEST_FLAGS='-R install.tsan'

# Runs the stress test for SECONDS in all, from SEED if that is given.
soak:
	@scripts/need-packages run build test soak
	@scripts/soak "$(BUILD)/soak" $(SECONDS) $(SEED)

# Runs the fuzzers, or those named in FUZZERS, for SECONDS in all.
fuzz:
	@scripts/need-packages run build test soak
	@scripts/fuzz "$(BUILD)/fuzz" $(SECONDS) $(FUZZERS)

models:
	@scripts/need-packages models
	@scripts/check-models

bench: all
	@scripts/need-packages bench
	python3 bench/run.py

lint:
	@scripts/need-packages run build test lint
	@scripts/lint "$(BUILD)/lint"

format:
	@scripts/need-packages lint
	@scripts/sources c h cpp hpp | xargs clang-format -i

docs:
	@page=$$(scripts/api-reference) && printf '%s\n' "$$page" >docs/api.md

# Stores the libraries' present interface as the baseline.
abi: export CC = gcc
abi: override BUILD := $(BUILD)/abi
abi:
	@scripts/need-packages run build test
	$(call build,OFF,--target weft_shared weft_curl_shared weft_posix_shared weft_tls_shared weft_http_shared)
	scripts/abi store "$(BUILD)"/*/libweft*.so

deb: all
	@scripts/need-packages deb
	cd "$(BUILD)" && cpack

# Under sudo, files that root leaves in the build folder would fail the user's next `make test`.
install: all
	cmake --install "$(BUILD)"
	@[ -z "$$SUDO_UID" ] || chown -R "$$SUDO_UID:$$SUDO_GID" "$(BUILD)"

clean:
	rm -rf "$(BUILD)"
