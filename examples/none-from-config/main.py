"""Print the banner that the service shows when it starts."""

from pathlib import Path

from service.banner import build_banner
from service.settings import deployment_region, load_config, service_name


def main():
    config = load_config(Path(__file__).with_name("config.json"))
    region = deployment_region(config)
    print(build_banner(service_name(config), region))


if __name__ == "__main__":
    main()
