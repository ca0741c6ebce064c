from studyhall.encoder import load_reranker
from studyhall.knowledge.service import KnowledgeService
from studyhall.wiring import Services


def build(services: Services) -> KnowledgeService:
    return KnowledgeService(services.db, lambda: services.encoder, load_reranker())
