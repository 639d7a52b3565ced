import json


def load_config(path):
    with open(path, encoding="utf-8") as file:
        return json.load(file)


def service_name(config):
    return config.get("name", "unnamed")


def deployment_region(config):
    return config.get("region")
